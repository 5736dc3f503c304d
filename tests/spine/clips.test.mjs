// Versions, clips, tracks, skins, events and sockets.
import assert from 'node:assert/strict';
import test from 'node:test';
import {
  BLACK,
  BLUE,
  GREEN,
  RED,
  VERSIONS,
  moving,
  solid,
  square,
  squareMesh,
  writeBinaryExport,
  writeExport,
} from './exports.mjs';
import {
  assertColors,
  assertNear,
  assertRefused,
  bake,
  files,
  info,
  probe,
  render,
} from './programs.mjs';

const SLACK = 0.15;
const names = ({ parts }) => parts.map(({ name }) => name);
const clipNames = (asset) => info(asset).clips.map(({ name }) => name);

function centre({ parts: [{ positions }] }) {
  return [0, 1].map((axis) => (positions[axis] + positions[6 + axis]) / 2);
}

for (const version of VERSIONS) {
  test(`${version}: JSON plays y up, from a late first key to the end pose`, () => {
    const animations = { late: moving('root', [0.5, 10, 20], [1, 30, 40]) };
    const { samples } = probe(bake(writeExport({ version, animations })), 'late', [0.2, 0.75, 1]);
    assertNear(
      samples.map(centre),
      [
        [0, 0],
        [20, 30],
        [30, 40],
      ],
      SLACK,
    );
  });

  test(`${version}: binary with no animations gives a still clip`, () => {
    const asset = bake(writeBinaryExport(version));
    assert.deepEqual(
      info(asset).clips.map(({ name, duration }) => [name, duration]),
      [['setup', 0]],
    );
    assertColors(render(asset), [24, 0, RED], [-15, 0, BLACK]);
  });

  test(`${version}: events keep all their values`, () => {
    const events = { step: { int: 3, float: 0.5, string: 'left' }, cry: { audio: 'cry.ogg' } };
    const keys = [
      { time: 0, name: 'step' },
      { time: 0.25, name: 'cry', volume: 0.75, balance: -0.5 },
      { time: 0.5, name: 'cry' },
      { time: 0.6667, name: 'step', int: -7, float: 2, string: '右 "foot"' },
    ];
    const passed = probe(
      bake(writeExport({ version, events, animations: { go: { events: keys } } })),
      'go',
      [],
    ).events;
    assertNear(
      passed.map(({ time }) => time),
      [0, 0.25, 0.5, 0.6667],
      1e-4,
    );
    assert.deepEqual(
      passed.map((e) => [e.name, e.integer, e.number, e.text, e.audio, e.volume, e.balance]),
      [
        ['step', 3, 0.5, 'left', '', 0, 0],
        ['cry', 0, 0, '', 'cry.ogg', 0.75, -0.5],
        ['cry', 0, 0, '', 'cry.ogg', 1, 0],
        ['step', -7, 2, '右 "foot"', '', 0, 0],
      ],
    );
  });

  test(`${version}: sockets follow bones and points`, () => {
    const source = writeExport({
      version,
      bones: [{ name: 'arm', x: 10, rotation: 90 }],
      slots: [
        { name: 'body', holds: { body: square('red') } },
        { name: 'gun', bone: 'arm', holds: { muzzle: { type: 'point', x: 5, rotation: 90 } } },
      ],
      animations: { go: moving('root', [0, 0], [1, 0, 20]) },
    });
    const [{ sockets }] = probe(bake(source, ['--sockets', 'arm,muzzle']), 'go', [0.5]).samples;
    assertNear(sockets.arm, [0, 1, -1, 0, 10, 10], 0.02);
    assertNear(sockets.muzzle, [-1, 0, 0, -1, 10, 15], 0.02);
  });
}

test('--scale multiplies vertices, sockets and root motion', () => {
  const source = writeExport({ animations: { leap: moving('root', [0, 0, 0], [1, 100, 10]) } });
  const [half] = probe(
    bake(source, ['--scale', 0.1, '--root-motion', 'root']),
    'leap',
    [0.5],
  ).samples;
  assertNear(half.parts[0].positions.slice(0, 2).map(Math.abs), [2, 1.5], 0.01);
  assertNear(half.sockets.root, [1, 0, 0, 1, 0, 0.5], 0.01);
  assertNear(half.travel, [5, 0, 0], 0.01);
});

test('root motion is taken out along x, and kept', () => {
  const source = writeExport({ animations: { leap: moving('root', [0, 0, 0], [1, 100, 10]) } });
  const [half] = probe(bake(source, ['--root-motion', 'root']), 'leap', [0.5]).samples;
  assertNear(centre(half), [0, 5], SLACK);
  assertNear(half.travel, [50, 0, 0], SLACK);
});

for (const version of ['4.1', '4.2', '4.3']) {
  test(`${version}: each image of a sequence shows in turn`, () => {
    const sequence = { count: 3, start: 1 };
    const keys = {
      sequence: [
        { mode: 'loop', delay: 0.25 },
        { time: 1, index: 0 },
      ],
    };
    const asset = bake(
      writeExport({
        version,
        slots: [
          { name: 'a', holds: { a: square('fire', 20, { x: -15, sequence }) } },
          { name: 'b', holds: { b: squareMesh('fire', 8, { sequence }) } },
        ],
        pages: [{ fire1: solid(RED), fire2: solid(GREEN) }, { fire3: solid(BLUE) }],
        animations: { burn: { attachments: { default: { a: { a: keys }, b: { b: keys } } } } },
      }),
    );
    for (const [time, color] of [
      [0.1, RED],
      [0.4, GREEN],
      [0.6, BLUE],
      [0.9, RED],
    ])
      assertColors(render(asset, { time }), [-15, 0, color], [0, 0, color]);
    assert.deepEqual(names(probe(asset, 'burn', [0.4]).samples[0]), ['a/a#1', 'b/b#1']);
  });
}

for (const version of VERSIONS) {
  test(`${version}: a linked mesh has its own image and its parent's deform`, () => {
    const link = {
      type: 'linkedmesh',
      path: 'blue',
      [version === '4.3' ? 'source' : 'parent']: 'own',
    };
    const keys = [{ time: 0 }, { time: 1, vertices: [20, 0, 20, 0, 20, 0, 20, 0] }];
    const drift =
      version < '4.1'
        ? { deform: { default: { body: { own: keys } } } }
        : { attachments: { default: { body: { own: { deform: keys } } } } };
    const slots = [
      { name: 'body', attachment: 'link', holds: { own: squareMesh('red', 16), link } },
    ];
    const asset = bake(writeExport({ version, slots, animations: { drift } }));
    assertColors(render(asset, { time: 1 }), [20, 0, BLUE], [0, 0, BLACK]);
  });
}

const STACK = [
  { name: 'back', holds: { red: square('red'), green: square('green') } },
  { name: 'front', holds: { blue: square('blue', 20) } },
];
const MESSY = {
  ...moving('root', [0, 0], [0.5, 8]),
  slots: {
    back: { attachment: [{ time: 0.2, name: 'green' }], rgba: [{ time: 0.3, color: '808080ff' }] },
  },
  drawOrder: [{ time: 0.2, offsets: [{ slot: 'back', offset: 1 }] }],
};

test('no state leaks from one clip into the next', () => {
  const calm = moving('root', [0.3, 0], [0.5, 0, 4]);
  for (const animations of [
    { messy: MESSY, calm },
    { calm, messy: MESSY },
  ]) {
    const asset = bake(writeExport({ slots: STACK, animations }));
    assertColors(render(asset, { clip: 'calm', time: 0.1 }), [0, 0, BLUE], [-16, 0, RED]);
    assertColors(render(asset, { clip: 'messy', time: 0.5 }), [8, 0, [0, 128, 0]], [-16, 0, BLACK]);
  }
});

test('clips in another order have the same frames', () => {
  const calm = moving('root', [0.3, 0], [0.5, 0, 4]);
  const [first, second] = [
    { messy: MESSY, calm },
    { calm, messy: MESSY },
  ].map((animations) => bake(writeExport({ slots: STACK, animations })));
  const times = [0, 0.1, 0.25, 0.4, 0.5];
  for (const clip of ['messy', 'calm'])
    assert.deepEqual(probe(first, clip, times), probe(second, clip, times));
});

test("--clips keeps the source's order, whatever its own", () => {
  const source = writeExport({ slots: STACK, animations: { c: MESSY, b: MESSY, a: {} } });
  const asset = bake(source, ['--clips', 'a,c']);
  assert.deepEqual(clipNames(asset), ['c', 'a']);
  assert.deepEqual(files(asset), files(bake(source, ['--clips', 'c,a'])));
  assertRefused(source, /no clip "d"; the clips are: c, b, a/, ['--clips', 'a,d']);
});

test('--compose repeats the first track under the others', () => {
  const source = writeExport({
    bones: [{ name: 'arm' }],
    slots: [{ name: 'body', bone: 'arm', holds: { body: square('red') } }],
    events: { step: {}, bang: {} },
    animations: {
      run: {
        ...moving('root', [0, 0], [0.25, 10], [0.5, 0]),
        events: [{ time: 0.25, name: 'step' }],
      },
      shoot: { ...moving('arm', [0, 0], [0.8, 0, 16]), events: [{ time: 0.4, name: 'bang' }] },
      halt: moving('root', [0.25, -30], [0.5, -30]),
    },
  });
  const asset = bake(source, [
    '--clips',
    'run',
    '--compose',
    'both=run+shoot',
    '--compose',
    'cut=run+halt',
  ]);
  assert.deepEqual(
    info(asset).clips.map(({ name, duration }) => [name, duration]),
    [
      ['run', 0.5],
      ['both', 1],
      ['cut', 0.5],
    ],
  );
  const { samples, events } = probe(asset, 'both', [0.1, 0.6, 0.9]);
  assertNear(
    samples.map(centre),
    [
      [4, 2],
      [4, 12],
      [4, 16],
    ],
    SLACK,
  );
  assert.deepEqual(
    events.map(({ name }) => name),
    ['step', 'bang', 'step'],
  );
  assertNear(
    events.map(({ time }) => time),
    [0.25, 0.4, 0.75],
    1e-4,
  );
  // Until its first key, a track leaves the one below alone.
  assertNear(
    probe(asset, 'cut', [0.1, 0.4]).samples.map(centre),
    [
      [4, 0],
      [-30, 0],
    ],
    SLACK,
  );

  assertRefused(source, /no clip "fly"; the clips are: run, shoot, halt/, [
    '--compose',
    'x=run+fly',
  ]);
  assertRefused(source, /two clips would be named "run"/, ['--compose', 'run=run+shoot']);
});

function wardrobe(version, holds) {
  const worn = ['coat', 'hat', 'boots'];
  const wear = (slot, color, more) => ({
    [slot]: { [slot]: square(color, 16, { name: `${color}-${slot}`, ...more }) },
  });
  return writeExport({
    version,
    bones: [{ name: 'head', y: 20, skin: true }],
    slots: [
      { name: 'shadow', holds },
      ...worn.map((name) => ({ name, attachment: name, bone: name === 'hat' ? 'head' : 'root' })),
    ],
    skins: [
      { name: 'red', attachments: { ...wear('coat', 'red'), ...wear('boots', 'red', { y: -20 }) } },
      { name: 'blue', attachments: wear('coat', 'blue') },
      { name: 'hat', bones: ['head'], attachments: wear('hat', 'green') },
    ],
  });
}

for (const version of ['3.8', '4.2', '4.3']) {
  test(`${version}: skins are taken alone, combined and several to an asset`, () => {
    const asset = bake(wardrobe(version), [
      '--skin',
      'blue',
      '--skin',
      'red+blue',
      '--skin',
      'smart=red+hat',
    ]);
    const worn = (skin) => names(probe(asset, 'setup', [0], skin).samples[0]);
    assert.deepEqual(worn('blue'), ['coat/blue-coat']);
    assert.deepEqual(worn('red+blue'), ['coat/blue-coat', 'boots/red-boots']);
    assertColors(render(asset, { skin: 'smart' }), [0, 20, GREEN], [0, 0, RED], [0, -20, RED]);
  });
}

test('a bare default skin and an unknown skin both list the skins', () => {
  assertRefused(wardrobe('4.2'), /default skin draws nothing.*--skin.*red, blue, hat/);
  assert.match(
    bake(wardrobe('4.2', { shadow: square('white') })).stderr,
    /next to nothing.*red, blue, hat/,
  );
  assertRefused(wardrobe('4.2'), /no skin "cape"; the skins are: default, red, blue, hat/, [
    '--skin',
    'red+cape',
  ]);
});

test('an unknown socket lists the bones, and one that a skin lacks gets a warning', () => {
  assertRefused(wardrobe('4.2'), /no bone or point "tail".*root, head/, [
    '--skin',
    'red',
    '--sockets',
    'tail',
  ]);
  assert.match(
    bake(wardrobe('4.2'), ['--skin', 'red', '--sockets', 'head']).stderr,
    /skin "red" lacks the bone of the socket "head"/,
  );
});

test('a part whose vertices are not numbers is hidden, with a warning', () => {
  const slots = [...STACK, { name: 'lost', holds: { lost: square('white', 8, { x: 1e39 }) } }];
  const asset = bake(writeExport({ slots }));
  assert.match(asset.stderr, /lost\/lost vertices that are not numbers/);
  assertColors(render(asset), [0, 0, BLUE]);
});
