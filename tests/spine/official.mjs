// Plays an export as a game would, through the runtime's AnimationState. It shares no posing code
// with the sampler, so that it can judge it. For 3.8 it has only the sampler's own port, whose faults
// it shares; constraints.test.mjs judges those.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import { findRuntimes } from '../../tools/spine/install.mjs';

async function importRuntime(version) {
  const modules = findRuntimes();
  const folder = path.join(modules, `spine-${version}`, 'dist');
  if (version === '4.0')
    return vm.compileFunction(
      `${fs.readFileSync(path.join(folder, 'iife/spine-core.js'))}\nreturn spine;`,
    )();
  if (version !== '3.8') return import(pathToFileURL(path.join(folder, 'index.js')));
  const require = createRequire(modules);
  require('@pixi-spine/base').settings.yDown = false;
  return {
    ...require('@pixi-spine/runtime-3.8'),
    TextureAtlas: (await importRuntime('4.0')).TextureAtlas,
  };
}

function worldVertices(spine, version, skeleton, slot) {
  const pose = slot.appliedPose ?? slot;
  const { attachment } = pose;
  const out = [];
  if (attachment instanceof spine.MeshAttachment) {
    const owner = version === '4.3' ? [skeleton, slot] : [slot];
    attachment.computeWorldVertices(...owner, 0, attachment.worldVerticesLength, out, 0, 2);
  } else if (attachment instanceof spine.RegionAttachment) {
    if (version === '3.8') attachment.updateOffset();
    const owner =
      version === '4.3'
        ? [slot, attachment.getOffsets(pose)]
        : [version < '4.1' ? slot.bone : slot];
    attachment.computeWorldVertices(...owner, out, 0, 2);
  }
  return out;
}

function drawnParts(spine, version, skeleton) {
  return (skeleton.drawOrder.appliedPose ?? skeleton.drawOrder)
    .filter(({ bone }) => bone.active)
    .map((slot) => ({ slot, positions: worldVertices(spine, version, skeleton, slot) }))
    .filter(({ positions }) => positions.length > 0)
    .map(({ slot, positions }) => {
      const { attachment, color, darkColor } = slot.appliedPose ?? slot;
      return {
        name: `${slot.data.name}/${attachment.name}`,
        color: [...'rgba'].map((key) => color[key] * attachment.color[key]),
        dark: [...'rgb'].map((key) => darkColor?.[key] ?? 0),
        positions,
        triangles: attachment.triangles ?? [0, 1, 2, 2, 3, 0],
      };
    });
}

/**
 * Returns play(clip, loop), which returns advance(seconds), which returns what is then drawn.
 * play.fade() returns what is drawn at a weight between two clips, each a name and a time.
 * play.layer() returns what is drawn with two tracks, each a clip and a time; the upper has a weight.
 */
export async function loadOfficial({
  version,
  file,
  atlasFile = file.replace(/json$/, 'atlas'),
  skin,
  physics = 'none',
}) {
  const spine = await importRuntime(version);
  const atlas = new spine.TextureAtlas(fs.readFileSync(atlasFile, 'utf8'));
  for (const page of atlas.pages) page.texture = { getImage: () => page };
  const loader = new spine.AtlasAttachmentLoader(atlas);
  const data = file.endsWith('.json')
    ? new spine.SkeletonJson(loader).readSkeletonData(fs.readFileSync(file, 'utf8'))
    : new spine.SkeletonBinary(loader).readSkeletonData(new Uint8Array(fs.readFileSync(file)));

  const start = (clip, loop) => {
    const skeleton = new spine.Skeleton(data);
    const outfit = new spine.Skin('outfit');
    for (const name of skin ? skin.split('+') : []) outfit.addSkin(data.findSkin(name));
    if (skin) skeleton.setSkin(outfit);
    const state = new spine.AnimationState(new spine.AnimationStateData(data));
    state.setAnimation(0, clip, loop);
    const advance = (seconds) => {
      state.update(seconds);
      state.apply(skeleton);
      if (spine.Physics) skeleton.update(seconds);
      skeleton.updateWorldTransform(spine.Physics?.[physics]);
      return drawnParts(spine, version, skeleton);
    };
    return { state, advance };
  };
  const fade = ({ from, to, weight }) => {
    const { state, advance } = start(from.name, false);
    advance(from.time);
    const entry = state.setAnimation(0, to.name, false);
    Object.assign(entry, { trackTime: to.time, mixDuration: 1, mixTime: weight });
    return advance(0);
  };
  const layer = ([base, over]) => {
    const { state, advance } = start(base.clip, false);
    advance(base.time);
    Object.assign(state.setAnimation(1, over.clip, false), { trackTime: over.time, alpha: over.weight });
    return advance(0);
  };
  return Object.assign((clip, loop = false) => start(clip, loop).advance, { fade, layer });
}
