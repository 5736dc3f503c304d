// Materials, winding and normals, in pictures from `vat render`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { make, SQUARE, turn } from './model.mjs';
import { png } from '../support/png.mjs';
import { bake, BACKGROUND, render } from './vat.mjs';

const MODES = ['vertex', 'bone'];
const [RED, GREEN, BLUE, WHITE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];
const NEAREST = { magFilter: 9728 };
const QUARTERS = png(2, 2, [RED, GREEN, BLUE, WHITE].flatMap((color) => [...color, 255]));

function assertColor(actual, expected, message = '') {
  const close = expected.every((channel, i) => Math.abs(channel - actual[i]) <= 3);
  assert.ok(close, `${message} is ${actual} instead of ${expected}`);
}

function assertDiffer(one, other) {
  assert.ok(Math.abs(one[0] - other[0]) > 10, `${one} is much like ${other}`);
}

function unlit(m, pbrMetallicRoughness, more) {
  m.json.extensionsUsed = ['KHR_materials_unlit'];
  const extensions = { KHR_materials_unlit: {} };
  return m.add('materials', { pbrMetallicRoughness, extensions, ...more });
}

/** Draws the primitives 3 apart, and returns the colour at a point of any of them. */
function drawRow(build, ...options) {
  const model = make((m) =>
    build(m).forEach((item, place) => {
      const { primitive, ...node } = item.attributes ? { primitive: item } : item;
      m.node({ mesh: m.mesh(primitive), translation: [3 * place, 0, 0], ...node });
    }),
  );
  const at = render(bake(model, ...options), [-2, -2, 32, 4]);
  return (place, x = 0, y = 0) => at(3 * place + x, y);
}

for (const mode of MODES) {
  test(`linear colours are multiplied, then shown as sRGB, in ${mode} mode`, () => {
    const at = drawRow((m) => {
      const material = unlit(m, { baseColorFactor: [0.5, 1, 0.2, 1] });
      const floats = m.accessor('VEC3', Array(4).fill([0.5, 0.2, 0]));
      const bytes = Uint8Array.from(Array(4).fill([255, 51, 255, 0]).flat());
      return [
        m.square({ material }),
        m.square({ material, attributes: { COLOR_0: floats } }),
        m.square({
          material,
          attributes: { COLOR_0: m.accessor('VEC4', bytes, { normalized: true }) },
        }),
      ];
    }, '--mode', mode);
    assertColor(at(0), [188, 255, 124]);
    assertColor(at(1), [137, 124, 0]);
    assertColor(at(2), [188, 124, 124]);
  });

  test(`only front faces show, mirrored or not, in ${mode} mode`, () => {
    const at = drawRow((m) => {
      const material = m.add('materials', { doubleSided: true });
      const away = turn(180, [0, 1, 0]);
      return [
        m.square(),
        { primitive: m.square(), scale: [-1, 1, 1] },
        { primitive: m.square({ attributes: { NORMAL: undefined } }), scale: [1, -1, 1] },
        { primitive: m.square({ material }), rotation: away },
        { primitive: m.square(), rotation: away },
        { primitive: m.square(), scale: [1, 1, -1] },
      ];
    }, '--mode', mode);
    assertDiffer(at(0), BACKGROUND);
    for (const place of [1, 2, 3]) assertColor(at(place), at(0), `square ${place}`);
    for (const place of [4, 5]) assertColor(at(place), BACKGROUND, `square ${place}`);
  });

  test(`a cube without normals shades flat, in ${mode} mode`, () => {
    const at = drawRow((m) => {
      const corners = [1, -1].flatMap((z) => SQUARE.map(([x, y]) => [x, y, z]));
      const faces = [[0, 1, 2, 3], [1, 5, 6, 2], [5, 4, 7, 6], [4, 0, 3, 7], [3, 2, 6, 7], [4, 5, 1, 0]];
      const indices = Uint8Array.from(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]));
      const rotation = turn(45, [0, 1, 0]);
      const cube = {
        attributes: { POSITION: m.accessor('VEC3', corners) },
        indices: m.accessor('SCALAR', indices),
      };
      return [{ primitive: cube, rotation }, { primitive: m.square(), rotation }];
    }, '--mode', mode);
    assertColor(at(0, 0.2, 0.8), at(1));
    assertColor(at(0, 1.2, -0.8), at(1));
    assertColor(at(0, -0.2, 0.8), at(0, -1.2, -0.8));
    assertDiffer(at(0, -0.2, 0.8), at(0, 0.2, 0.8));
  });

  test(`a part stays visible when a clip mirrors it, in ${mode} mode`, () => {
    const model = make((m) => {
      const mesh = m.mesh(m.square());
      m.node({ mesh, translation: [3, 0, 0] });
      m.clip('flip', { node: m.node({ mesh }), path: 'scale', values: [1, 1, 1, -1, 1, 1] });
    });
    const at = render(bake(model, '--mode', mode), [-2, -2, 8, 4], '--time', '1');
    assertColor(at(0, 0), at(3, 0));
  });
}

test('morphing turns the normals, given or flat', () => {
  const model = make((m) => {
    const [sine, cosine] = [-Math.sqrt(0.75), 0.5];
    const POSITION = m.accessor('VEC3', SQUARE.map(([x]) => [x * cosine - x, 0, -x * sine]));
    const NORMAL = m.accessor('VEC3', Array(4).fill([sine, 0, cosine - 1]));
    const given = m.mesh(m.square({ targets: [{ POSITION, NORMAL }] }));
    const flat = m.mesh(m.square({ targets: [{ POSITION }], attributes: { NORMAL: undefined } }));
    const plain = m.mesh(m.square());
    m.node({ mesh: plain, translation: [6, 0, 0], rotation: turn(-60, [0, 1, 0]) });
    m.node({ mesh: plain, translation: [9, 0, 0] });
    const nodes = [m.node({ mesh: given }), m.node({ mesh: flat, translation: [3, 0, 0] })];
    m.clip('turn', ...nodes.map((node) => ({ node, path: 'weights', values: [0, 1] })));
  });
  const at = render(bake(model), [-2, -2, 14, 4], '--time', '1');
  assertDiffer(at(6, 0), at(9, 0));
  assertColor(at(0, 0), at(6, 0), 'the square with normals');
  assertColor(at(3, 0), at(6, 0), 'the square without');
});

test('strips, fans and lists without indices fill their squares', () => {
  const at = drawRow((m) => {
    const material = unlit(m, {});
    const list = (...corners) => ({
      attributes: { POSITION: m.accessor('VEC3', corners.map((i) => SQUARE[i])) },
      material,
    });
    const indices = m.accessor('SCALAR', Uint32Array.of(3, 0, 2, 1));
    return [
      list(0, 1, 2, 0, 2, 3),
      { ...list(0, 1, 3, 2), mode: 5 },
      { ...list(0, 1, 2, 3), mode: 6 },
      m.square({ indices, mode: 5, material }),
    ];
  });
  for (const place of [0, 1, 2, 3])
    for (const [x, y] of [[0.8, 0], [-0.8, 0], [0, 0.8], [0, -0.8]])
      assertColor(at(place, x, y), WHITE, `square ${place}`);
});

test('a texture follows its coordinates, set and transform', () => {
  const at = drawRow((m) => {
    const index = m.texture(QUARTERS, NEAREST);
    const TEXCOORD_1 = m.accessor('VEC2', [1, 1, 0, 1, 0, 0, 1, 0]);
    const transformed = (KHR_texture_transform) => ({ extensions: { KHR_texture_transform } });
    return [
      {},
      { texCoord: 1 },
      transformed({ texCoord: 1 }),
      transformed({ offset: [0.5, 0], scale: [0.5, 1] }),
      transformed({ offset: [0, 1], rotation: Math.PI / 2 }),
    ].map((info) => {
      const material = unlit(m, { baseColorTexture: { index, ...info } });
      return m.square({ material, attributes: { TEXCOORD_1 } });
    });
  });
  const expected = [
    [RED, GREEN, BLUE, WHITE],
    [GREEN, RED, WHITE, BLUE],
    [GREEN, RED, WHITE, BLUE],
    [GREEN, GREEN, WHITE, WHITE],
    [BLUE, RED, WHITE, GREEN],
  ];
  expected.forEach((colors, place) =>
    colors.forEach((color, i) =>
      assertColor(at(place, (i % 2) - 0.5, i < 2 ? 0.5 : -0.5), color, `square ${place}`),
    ),
  );
});

test('a texture wraps and filters as its sampler says', () => {
  const at = drawRow((m) => {
    const TEXCOORD_0 = m.accessor('VEC2', [0, 0.25, 2, 0.25, 2, 0.25, 0, 0.25]);
    const samplers = [NEAREST, { ...NEAREST, wrapS: 33071 }, { ...NEAREST, wrapS: 33648 }, undefined];
    return samplers.map((sampler) => {
      const material = unlit(m, { baseColorTexture: { index: m.texture(QUARTERS, sampler) } });
      return m.square({ material, attributes: { TEXCOORD_0 } });
    });
  });
  [[RED, GREEN], [GREEN, GREEN], [GREEN, RED]].forEach(([third, fourth], place) => {
    assertColor(at(place, 0.1), third, `square ${place}`);
    assertColor(at(place, 0.9), fourth, `square ${place}`);
  });
  const [red, green] = at(3, -0.5);
  assert.ok(red > 80 && green > 80, `the filtered edge is ${at(3, -0.5)}`);
});

test('alpha is ignored, cut out or blended, by the alpha mode', () => {
  const at = drawRow((m) => {
    const index = m.texture(png(2, 1, [...RED, 102, ...RED, 204]), NEAREST);
    const textured = (more) => m.square({ material: unlit(m, { baseColorTexture: { index } }, more) });
    const faint = { baseColorFactor: [1, 0, 0, 0.4] };
    return [
      textured({}),
      textured({ alphaMode: 'MASK' }),
      textured({ alphaMode: 'MASK', alphaCutoff: 0.3 }),
      textured({ alphaMode: 'BLEND' }),
      m.square({ material: unlit(m, faint) }),
      m.square({ material: unlit(m, faint, { alphaMode: 'BLEND' }) }),
    ];
  });
  const over = (alpha) => RED.map((channel, i) => alpha * channel + (1 - alpha) * BACKGROUND[i]);
  [[1, 1], [0, 1], [1, 1], [0.4, 0.8], [1, 1], [0.4, 0.4]].forEach(([left, right], place) => {
    assertColor(at(place, -0.5), over(left), `the left of square ${place}`);
    assertColor(at(place, 0.5), over(right), `the right of square ${place}`);
  });
});
