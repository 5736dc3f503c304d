// An asset's files, by their names without folders.

/** @typedef {Map<string, Blob>} Files */

/**
 * @param {string} folder
 * @param {string[]} names
 * @returns {Promise<Files>}
 */
async function fetchFiles(folder, names) {
  const responses = await Promise.all(names.map((name) => fetch(`${folder}/${name}`)));
  const missing = responses.find((response) => !response.ok);
  if (missing) throw new Error(`${missing.url} cannot be loaded: ${missing.status}`);
  const blobs = await Promise.all(responses.map((response) => response.blob()));
  return new Map(names.map((name, i) => [name, blobs[i]]));
}

/**
 * A baked asset, whose vat.json says what pages it has.
 * @param {string} folder
 * @param {string[]} [others] more files to fetch from there
 */
export async function fetchAsset(folder, others = []) {
  const manifest = await fetchFiles(folder, ['vat.json']);
  const pages = (await manifest.get('vat.json')?.text())?.match(/vat-atlas-\d+\.png/g) ?? [];
  return new Map([...manifest, ...(await fetchFiles(folder, ['vat.mesh.json', 'vat-data.png', ...pages, ...others]))]);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile)
    return [await new Promise((got, failed) => /** @type {FileSystemFileEntry} */ (entry).file(got, failed))];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

/**
 * @param {Iterable<File>} list
 * @returns {Files}
 */
export function byName(list) {
  return new Map(Array.from(list, (file) => [file.name, file]));
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Files>}
 */
export async function droppedFiles(transfer) {
  const found = Array.from(transfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return byName((await Promise.all(found)).flat());
}
