// Sends a recording by tus, so that a broken connection or a restarted server costs only a pause.

import "./vendor/tus.min.js";

// Proxies limit the size of a request, and some hold it whole before passing it on.
const CHUNK_BYTES = 64 * 2 ** 20;
// Counted afresh after any progress: an hour of silence in all.
const RETRY_DELAYS_MS = [0, 1000, 2000, ...Array(720).fill(5000)];
const STALL_MS = 120_000;

/**
 * Upload `file` as a show with `details` (title, channel, aired_at, zone). Choosing the same file with the
 * same details later resumes it. `done` gives {showId, isDuplicate}, or rejects with a message for the user.
 */
export function upload(file, details, { onProgress = () => {}, onRetry = () => {} } = {}) {
  const given = Object.entries(details).filter(([, value]) => value);
  const metadata = { ...Object.fromEntries(given), filename: file.name };
  let transfer, cancel, stallTimer, result;

  // A connection that dies without a word raises no error, so it is replaced after a while.
  function watch() {
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => transfer.abort().then(() => (onRetry(), transfer.start())), STALL_MS);
  }

  const done = new Promise((resolve, reject) => {
    cancel = () => reject(new DOMException("The upload was cancelled.", "AbortError"));
    transfer = new tus.Upload(file, {
      endpoint: "/api/v1/uploads",
      metadata,
      chunkSize: CHUNK_BYTES,
      retryDelays: RETRY_DELAYS_MS,
      removeFingerprintOnSuccess: true,
      fingerprint: async () => JSON.stringify([file.size, file.lastModified, metadata]),
      onBeforeRequest: watch,
      onAfterResponse: (request, response) => {
        result = { showId: Number(response.getHeader("Show-Id")), isDuplicate: Boolean(response.getHeader("Show-Duplicate")) };
      },
      onProgress(sent, total) {
        watch();
        onProgress(total ? sent / total : 1);
      },
      onShouldRetry(error) {
        const status = error.originalResponse?.getStatus() ?? 0;
        const passing = status === 0 || status === 409 || (status >= 500 && status !== 507);
        if (passing) onRetry();
        return passing;
      },
      onSuccess: () => resolve(result),
      onError: (error) => reject(new Error(causeOf(error))),
    });
    transfer.findPreviousUploads().then(([previous]) => {
      if (previous) transfer.resumeFromPreviousUpload(previous);
      transfer.start();
    }, reject);
  }).finally(() => clearTimeout(stallTimer));

  return {
    done,
    abort() {
      cancel();
      transfer.abort(true).catch(() => {}).finally(() => clearTimeout(stallTimer));
    },
  };
}

function causeOf(error) {
  try {
    return JSON.parse(error.originalResponse.getBody()).error.message;
  } catch {
    return "The upload was broken off. Choose the same file again, and it resumes where it stopped.";
  }
}
