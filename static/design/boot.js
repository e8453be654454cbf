// Runs before the first paint: applies the chosen theme, and tells the server the browser's time zone.
{
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const cookie = `tz=${encodeURIComponent(zone)}`;
  const stored = () => document.cookie.split("; ").includes(cookie);
  if (!stored()) {
    document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
    if (stored() && root.dataset.zone && root.dataset.zone !== zone) location.reload();
  }
}
