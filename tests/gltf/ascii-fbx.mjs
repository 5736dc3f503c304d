// Writes small FBX files, as text, for the tests.

const TICKS_PER_SECOND = 46186158000;

/** A node of the file: its first line, then its children, which may be such nodes or lines. */
const block = (head, ...children) => [`${head} {`, ...children.flat().map((line) => `\t${line}`), '}'];
const array = (name, values) => block(`${name}: *${values.length}`, `a: ${values.join()}`);

function properties(values) {
  const type = (name, value) => {
    if (name.startsWith('Lcl')) return name;
    if (Array.isArray(value)) return name.endsWith('Color') ? 'Color' : 'Vector3D';
    return /Axis/.test(name) ? 'int' : 'double';
  };
  const lines = Object.entries(values).map(([name, value]) => `P: "${name}", "${type(name, value)}", "", "A",${value}`);
  return block('Properties70: ', ...lines);
}

export class Fbx {
  settings = { UnitScaleFactor: 100 };
  #objects = [];
  #links = [];
  #layer;

  /** Adds an object, links it to `parent` or to a property of that, and returns its ID. */
  add(kind, name, type, children, parent, property) {
    const id = 100 + this.#objects.length;
    this.#objects.push(block(`${kind}: ${id}, "${name}", "${type}"`, ...children));
    if (parent !== undefined) this.link(id, parent, property);
    return id;
  }

  link(child, parent, property) {
    this.#links.push(property ? `C: "OP",${child},${parent}, "${property}"` : `C: "OO",${child},${parent}`);
  }

  model(name, type, values, parent = 0) {
    return this.add('Model', `Model::${name}`, type, ['Version: 232', properties(values)], parent);
  }

  /** Gives the model a 2 by 2 square that faces +Z. */
  square(model) {
    const layer = (kind, mapping, values) =>
      block(`LayerElement${kind}: 0`, `MappingInformationType: "${mapping}"`, ...values);
    const direct = 'ReferenceInformationType: "Direct"';
    const element = (kind) => block('LayerElement: ', `Type: "LayerElement${kind}"`, 'TypedIndex: 0');
    return this.add('Geometry', 'Geometry::', 'Mesh', [
      array('Vertices', [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]),
      array('PolygonVertexIndex', [0, 1, 2, -4]),
      layer('UV', 'ByPolygonVertex', [direct, ...array('UV', [0, 0, 1, 0, 1, 1, 0, 1])]),
      layer('Material', 'AllSame', ['ReferenceInformationType: "IndexToDirect"', ...array('Materials', [0])]),
      block('Layer: 0', element('UV'), element('Material')),
    ], model);
  }

  /** Each cluster has a bone, its vertices, and the two matrices of the bind pose. */
  skin(geometry, ...clusters) {
    const skin = this.add('Deformer', 'Deformer::', 'Skin', ['Version: 101'], geometry);
    for (const { bone, vertices, meshToBone, boneToWorld } of clusters) {
      const lists = { Indexes: vertices, Weights: vertices.map(() => 1), Transform: meshToBone, TransformLink: boneToWorld };
      const children = Object.entries(lists).map(([name, values]) => array(name, values));
      this.link(bone, this.add('Deformer', 'SubDeformer::', 'Cluster', children, skin));
    }
  }

  /** Adds blend shapes, each of which moves one vertex. Returns their channels. */
  shapes(geometry, ...moves) {
    const deformer = this.add('Deformer', 'Deformer::', 'BlendShape', ['Version: 100'], geometry);
    return moves.map(({ vertex, by }, i) => {
      const channel = this.add('Deformer', `SubDeformer::shape${i}`, 'BlendShapeChannel', ['DeformPercent: 0', array('FullWeights', [100])], deformer);
      this.add('Geometry', `Geometry::shape${i}`, 'Shape', [array('Indexes', [vertex]), array('Vertices', by), array('Normals', [0, 0, 0])], channel);
      return channel;
    });
  }

  material(model, values, image) {
    const material = this.add('Material', 'Material::paint', '', ['ShadingModel: "phong"', properties(values)], model);
    if (image) this.texture(material, 'DiffuseColor', image);
    return material;
  }

  texture(material, property, image) {
    this.add('Texture', 'Texture::paint', '', [`FileName: "${image}"`, `RelativeFilename: "${image}"`], material, property);
  }

  /** Keys a property in the one clip, "go". Each value is an x, y and z, or a percentage. */
  key(target, property, times, values) {
    this.#layer ??= this.add('AnimationLayer', 'AnimLayer::', '', [], this.add('AnimationStack', 'AnimStack::go', '', []));
    const isVector = property.startsWith('Lcl');
    const node = this.add('AnimationCurveNode', `AnimCurveNode::${isVector ? property[4] : property}`, '', [], this.#layer);
    this.link(node, target, property);
    (isVector ? ['X', 'Y', 'Z'] : [property]).forEach((axis, i) => {
      const ticks = array('KeyTime', times.map((time) => Math.round(time * TICKS_PER_SECOND)));
      const numbers = array('KeyValueFloat', values.map((value) => (isVector ? value[i] : value)));
      this.add('AnimationCurve', 'AnimCurve::', '', [ticks, numbers], node, `d|${axis}`);
    });
  }

  text() {
    return [
      '; FBX 7.4.0 project file',
      ...block('FBXHeaderExtension: ', 'FBXHeaderVersion: 1003', 'FBXVersion: 7400'),
      ...block('GlobalSettings: ', 'Version: 1000', properties(this.settings)),
      ...block('Objects: ', ...this.#objects),
      ...block('Connections: ', ...this.#links),
      '',
    ].join('\n');
  }
}
