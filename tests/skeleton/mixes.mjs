// Random mixes, each as libvat's layers and as the actions that make the same of three.js's mixer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from './fades.mjs';

const all = () => true;

// The corners' weights at a point of the triangle are its own coordinates.
function blend({ random, clips }, count) {
  const phase = random();
  const x = random();
  const y = count === 3 ? random() * (1 - x) : 0;
  const weights = [1 - x - y, x, y];
  const chosen = Array.from({ length: count }, () => clips[Math.floor(random() * clips.length)]);
  return {
    layers: [{ clips: chosen.map(({ name }, i) => ({ name, at: [Number(i === 1), Number(i === 2)] })), at: [x, y], time: phase }],
    actions: chosen.map(({ name, duration }, i) => ({ name, time: phase * duration, weight: weights[i], keeps: all })),
  };
}

// three.js has no layers, so the base's tracks that the layer replaces play apart, at what it leaves.
function layer({ random, clips, bones, oracle }, { masked, onlyKeyed, additive }) {
  const [base, over] = [0, 1].map(() => {
    const { name, duration } = clips[Math.floor(random() * clips.length)];
    return { name, time: random() * duration };
  });
  const weight = Math.min(0.2 + random(), 1);
  const mask = masked ? bones[Math.floor(random() * bones.length)] : undefined;
  const inMask = (track) => !masked || oracle.isUnder(track, mask);
  const keyed = new Set(oracle.animations.find(({ name }) => name === over.name).tracks.map(({ name }) => name));
  const replaced = (track) => !additive && inMask(track) && (keyed.has(track.name) || (masked && !onlyKeyed));
  return {
    layers: [
      { clip: base.name, time: base.time },
      { clip: over.name, time: over.time, weight, mask, onlyKeyed, additive },
    ],
    actions: [
      { ...base, weight: 1, keeps: (track) => !replaced(track) },
      { ...base, weight: 1 - weight, keeps: replaced },
      { ...over, weight, additive, keeps: inMask },
    ],
  };
}

const kinds = [
  (world) => blend(world, 2),
  (world) => blend(world, 3),
  (world) => layer(world, {}),
  (world) => layer(world, { masked: true }),
  (world) => layer(world, { masked: true, onlyKeyed: true }),
  (world) => layer(world, { additive: true }),
  (world) => layer(world, { additive: true, masked: true }),
];

export const MIX_KINDS = kinds.length;

export function randomMixes(asset, oracle, count) {
  const { joints } = JSON.parse(readFileSync(join(asset.folder, 'vat.json'), 'utf8')).skeleton;
  const names = joints.map(({ name }) => name);
  const bones = names.filter((name, i) => name && names.indexOf(name) === i && names.lastIndexOf(name) === i);
  // A clip without a name is given one by each side in its own way.
  const unnamed = oracle.animations.filter(({ name }) => /^animation_\d+$/.test(name));
  unnamed.forEach((animation) => (animation.name = asset.report.clips[oracle.animations.indexOf(animation)].name));
  const world = { random: seededRandom(1717), clips: asset.report.clips, bones, oracle };
  return Array.from({ length: count }, (_, i) => kinds[i % kinds.length](world));
}
