// Failures that the user can mend.

/** The values of vat_result that the sampler reports. */
export const Code = { argument: 1, notFound: 3, file: 4, format: 5, unsupported: 6, limit: 7 };

// A vat_error holds 508 bytes, and a list shares them with a path and a sentence.
const LONGEST_LIST = 240;

export class Problem extends Error {
  /**
   * @param {number} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The end of a message that says which names there are. A long list is printed by itself.
 * @param {string} kind in the plural
 * @param {string[]} names
 */
export function listing(kind, names) {
  if (names.length === 0) return `there are no ${kind}`;
  const list = names.join(', ').replace(/\p{Cc}/gu, '?');
  if (Buffer.byteLength(list) <= LONGEST_LIST) return `the ${kind} are: ${list}`;
  console.error(`The ${kind} are: ${list}`);
  return `the ${names.length} ${kind} are listed above`;
}
