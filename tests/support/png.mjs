// 8-bit RGB and RGBA PNG files, not interlaced.
import zlib from 'node:zlib';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const bytes = Buffer.alloc(body.length + 8);
  bytes.writeUInt32BE(data.length);
  bytes.set(body, 4);
  // A gzip member ends in the same CRC, then a length.
  const gzip = zlib.gzipSync(body);
  bytes.writeUInt32BE(gzip.readUInt32LE(gzip.length - 8), body.length + 4);
  return bytes;
}

export function encodePng(width, height, pixel) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) => [
    0,
    ...Array.from({ length: width }, (_, x) => pixel(x, y)).flat(),
  ]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', zlib.deflateSync(Buffer.from(rows.flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function predict(filter, left, above, diagonal) {
  if (filter < 4) return [0, left, above, Math.floor((left + above) / 2)][filter];
  const distance = (value) => Math.abs(left + above - diagonal - value);
  return [left, above, diagonal].sort((a, b) => distance(a) - distance(b))[0];
}

/** Returns the rows, top first, each a list of [r, g, b]. */
export function decodePng(bytes) {
  const [width, height, channels] = [
    bytes.readUInt32BE(16),
    bytes.readUInt32BE(20),
    bytes[25] === 6 ? 4 : 3,
  ];
  const pieces = [];
  for (let at = 8; at < bytes.length;) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (bytes.toString('ascii', at + 4, at + 8) === 'IDAT')
      pieces.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
  const data = zlib.inflateSync(Buffer.concat(pieces));
  let above = [];
  return Array.from({ length: height }, (_, y) => {
    const start = y * (width * channels + 1) + 1;
    const row = data.subarray(start, start + width * channels);
    for (let i = 0; i < row.length; i++)
      row[i] += predict(
        data[start - 1],
        row[i - channels] ?? 0,
        above[i] ?? 0,
        above[i - channels] ?? 0,
      );
    above = row;
    return Array.from({ length: width }, (_, x) => [
      ...row.subarray(x * channels, x * channels + 3),
    ]);
  });
}

/** From a flat list of channels. */
export function png(width, height, rgba) {
  return encodePng(width, height, (x, y) => rgba.slice(4 * (y * width + x)).slice(0, 4));
}
