// Words and elements. Whatever comes from the data reaches the document as a
// text node, never as markup.

const byId = (id) => document.getElementById(id);

/** Makes an element. Each child is an element or a string. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const oneCharacter =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[^ -~]/g;
/** The characters that do not show, or that would reorder the text around them. */
const unprintable = /[\p{Cc}\p{Bidi_Control}\u2028\u2029\ufeff]/u;

/** Decodes a string of bytes. What is not printable UTF-8 becomes `\FF`, as in MLIR. */
function decode(text) {
  return text.replace(oneCharacter, (character) => {
    const bytes = Uint8Array.from(character, (byte) => byte.charCodeAt(0));
    const escape = (byte) => "\\" + byte.toString(16).toUpperCase().padStart(2, "0");
    const escaped = Array.from(bytes, escape).join("");
    try {
      const decoded = utf8.decode(bytes);
      return unprintable.test(decoded) ? escaped : decoded;
    } catch {
      return escaped;
    }
  });
}

/** A number, a BigInt or a string of digits, with its digits grouped. */
const withCommas = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

const countText = (count, noun) =>
  `${withCommas(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/** A size as "512 B" or "1.50 KiB", or "dynamic" for null. */
function sizeText(bytes) {
  if (bytes === null) return "dynamic";
  let scaled = Number(bytes);
  let unit = 0;
  for (; scaled >= 1023.995 && unit + 1 < units.length; ++unit) scaled /= 1024;
  return `${unit ? scaled.toFixed(2) : scaled} ${units[unit]}`;
}

function exactSizeText(bytes) {
  if (bytes === null || Number(bytes) < 1024) return sizeText(bytes);
  return `${sizeText(bytes)} (${countText(bytes, "byte")})`;
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
