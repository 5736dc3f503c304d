// Just enough PNG for the tests' textures and pictures: 8-bit RGB and RGBA.
import { deflateSync, gzipSync, inflateSync } from 'node:zlib';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(data.length);
  // A gzip stream ends with the same checksum, and then a length.
  return Buffer.concat([length, body, gzipSync(body).subarray(-8, -4).reverse()]);
}

export function png(width, height, rgba) {
  const header = Buffer.from([0, 0, 0, width, 0, 0, 0, height, 8, 6, 0, 0, 0]);
  const rows = Array.from({ length: height }, (_, y) => [
    0,
    ...rgba.slice(4 * width * y, 4 * width * (y + 1)),
  ]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.from(rows.flat()))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function predict(filter, left, up, corner) {
  if (filter < 4) return [0, left, up, (left + up) >> 1][filter];
  const miss = (value) => Math.abs(left + up - corner - value);
  return [left, up, corner].reduce((best, value) => (miss(value) < miss(best) ? value : best));
}

/** Returns the channels of the pixel at any x, y, counted from the top left. */
export function decodePng(file) {
  const pieces = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at))
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      pieces.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  const data = inflateSync(Buffer.concat(pieces));
  const channels = file[25] === 6 ? 4 : 3;
  const stride = 1 + file.readUInt32BE(16) * channels;
  const byte = (x, y) => (x < 0 || y < 0 ? 0 : data[y * stride + 1 + x]);
  for (let y = 0; y * stride < data.length; y++)
    for (let x = 0; x < stride - 1; x++) {
      const around = [byte(x - channels, y), byte(x, y - 1), byte(x - channels, y - 1)];
      data[y * stride + 1 + x] += predict(data[y * stride], ...around);
    }
  return (x, y) => Array.from({ length: channels }, (_, i) => byte(x * channels + i, y));
}
