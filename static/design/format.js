/** A position in a show: 4:05 or 1:04:05, with `digits` decimals of a second. */
export function clock(seconds, digits = 0) {
  const scale = 10 ** digits;
  const total = (digits ? Math.round(seconds * scale) : Math.floor(seconds)) / scale;
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  const rest = (total % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** The seconds in "1:04:05.2", "4:05,2" or "245"; NaN for anything else. */
export function parseClock(text) {
  if (!/^\d+(:[0-5]?\d){0,2}([.,]\d*)?$/.test(text.trim())) return NaN;
  return text.replace(",", ".").split(":").reduce((total, part) => total * 60 + Number(part), 0);
}
