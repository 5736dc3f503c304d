// Has three.js draw a GLB in Chromium, as `vat render` would: the same camera, light and pose.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { serve } from '../../bench/web/serve.mjs';
import { decodePng } from '../support/png.mjs';

const THREE_FOLDER = fileURLToPath(new URL('../../node_modules/three/', import.meta.url));
const PAGE = '<script type="importmap">{"imports": {"three": "/build/three.module.js"}}</script>';

// Runs in the page. A crowd's first light is the same, but three.js counts its own times pi.
async function setUp() {
  const [THREE, { GLTFLoader }] = await Promise.all(['three', '/examples/jsm/loaders/GLTFLoader.js'].map((name) => import(name)));
  const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
  const sky = new THREE.DataTexture(new Float32Array(4 * 64 * 32).fill(1), 64, 32, THREE.RGBAFormat, THREE.FloatType);
  Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });

  const KEPT = ['color', 'map', 'emissive', 'emissiveMap', 'emissiveIntensity', 'normalMap', 'normalScale', 'side',
    'vertexColors', 'flatShading', 'transparent', 'opacity', 'alphaTest', 'depthWrite'];
  const matte = (material) => new THREE.MeshLambertMaterial(Object.fromEntries(KEPT.map((key) => [key, material[key]])));

  window.draw = async ({ glb, size, view: [left, bottom, width, height], time, highlights, background, spoil }) => {
    const { scene: model, animations } = await new GLTFLoader().parseAsync(Uint8Array.fromBase64(glb).buffer, '');
    model.traverse((node) => {
      if (!node.isMesh) return;
      node.frustumCulled = false;
      if (!highlights && node.material.isMeshStandardMaterial) node.material = matte(node.material);
      Object.assign(node.material, spoil);
      // `vat render` uses no mipmaps.
      for (const value of Object.values(node.material)) if (value?.isTexture) value.minFilter = value.magFilter;
    });
    const mixer = new THREE.AnimationMixer(model);
    if (animations.length > 0) mixer.clipAction(animations[0]).play();
    mixer.setTime(time);
    const sun = new THREE.DirectionalLight(0xffffff, 0.75 * Math.PI);
    sun.position.set(0.36, 0.8, 0.48);
    const scene = new THREE.Scene().add(model, sun);
    if (highlights) Object.assign(scene, { environment: sky, environmentIntensity: 0.35 });
    else scene.add(new THREE.AmbientLight(0xffffff, 0.35 * Math.PI));
    scene.background = new THREE.Color(`#${background}`);
    renderer.setSize(...size);
    renderer.render(scene, new THREE.OrthographicCamera(left, left + width, bottom + height, bottom, -10 * height, 10 * height));
    return renderer.domElement.toDataURL().split(',')[1];
  };
}

export async function startThree() {
  const site = await serve(THREE_FOLDER, 0);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
  const page = await browser.newPage();
  await page.route(site.url, (route) => route.fulfill({ contentType: 'text/html', body: PAGE }));
  await page.goto(site.url);
  await page.evaluate(setUp);
  return {
    /** Returns a PNG. `spoil` has properties to set on every material. */
    async draw(file, options) {
      const glb = readFileSync(file).toString('base64');
      return Buffer.from(await page.evaluate((all) => window.draw(all), { glb, ...options }), 'base64');
    },
    close: () => browser.close().then(site.close),
  };
}

/** Over the pixels that either PNG covers: the mean difference of a channel, and the share that differ by over `limit`. */
export function comparePictures(a, b, limit) {
  const [first, second] = [a, b].map((bytes) => decodePng(bytes).flat());
  const covers = (pixel) => `${pixel}` !== `${first[0]}`;
  const differences = first
    .map((pixel, i) => (covers(pixel) || covers(second[i])) && pixel.map((value, c) => Math.abs(value - second[i][c])))
    .filter(Boolean);
  return {
    mean: differences.flat().reduce((sum, value) => sum + value) / (3 * differences.length),
    share: differences.filter((pixel) => Math.max(...pixel) > limit).length / differences.length,
  };
}
