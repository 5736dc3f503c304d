// Files from the site, from a picker and from a drop, all in one form.

/**
 * @typedef {object} Entry
 * @property {string} folder its path, or '' for a file that came without one
 * @property {string} name
 * @property {Blob} blob
 */

/** @param {string} path of a file of the site */
export const notLoaded = (path) =>
  new Error(`The page could not load its file ${path}. Check the connection, and that the whole site is on the server.`);

/**
 * @param {string} folder
 * @param {string[]} names
 * @returns {Promise<Entry[]>}
 */
export function fetchFiles(folder, names) {
  return Promise.all(
    names.map(async (name) => {
      const blob = await fetch(`${folder}/${name}`)
        .then((response) => (response.ok ? response.blob() : undefined))
        .catch(() => undefined);
      if (!blob) throw notLoaded(`${folder}/${name}`);
      return { folder, name, blob };
    }),
  );
}

/**
 * A browser refuses to read a picked file once it has changed on the disk, so read what is needed
 * at once.
 * @param {Entry} file
 */
export function readBytes({ name, blob }) {
  return blob.arrayBuffer().catch(() => {
    throw new Error(`${name} could not be read. If it has just changed, pick it again.`);
  });
}

/** @param {Entry} file */
export const readText = async (file) => new TextDecoder().decode(await readBytes(file));

/**
 * @param {File} file
 * @param {string} path
 * @returns {Entry}
 */
const entryOf = (file, path) => ({ folder: path.split('/').slice(0, -1).join('/'), name: file.name, blob: file });

/**
 * Empties the picker, which otherwise says nothing when the same files are picked again.
 * @param {HTMLInputElement} picker
 */
export function takePickedFiles(picker) {
  const files = Array.from(picker.files ?? [], (file) => entryOf(file, file.webkitRelativePath));
  picker.value = '';
  return files;
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Entry[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((got, failed) => /** @type {FileSystemFileEntry} */ (entry).file(got, failed));
    return [entryOf(file, entry.fullPath)];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (batch.length === 0) return files.flat();
    for (const child of batch) files.push(await filesUnder(child));
  }
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Entry[]>}
 */
export async function droppedFiles(transfer) {
  const found = Array.from(transfer.items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : file ? [entryOf(file, '')] : [];
  });
  return (await Promise.all(found)).flat();
}
