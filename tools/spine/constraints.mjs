// Constraints as the official runtimes of Spine 3.6 to 3.8 apply them, where Pixi's port of 3.8
// does otherwise. A bone's `matrix` has its x axis in a and b, and its y axis in c and d.

/** @typedef {import('./runtimes.mjs').Spine} Spine */

const SHORTEST_BONE = 1e-5;
const SMALLEST_SCALE = 1e-5;
const CURVE_START = 0.001; // of a curve: up to here, its direction is that of its first handle
const POINT = 3; // numbers in each point that the port finds on a path: x, y and a direction

/** @param {Spine} bone */
function worldLength({ data, matrix }) {
  return data.length < SHORTEST_BONE ? 0 : data.length * Math.hypot(matrix.a, matrix.b);
}

/**
 * @param {Spine} matrix
 * @param {number} angle in radians
 */
function turn(matrix, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const { a, b, c, d, tx, ty } = matrix;
  matrix.set(cos * a - sin * b, sin * a + cos * b, cos * c - sin * d, sin * c + cos * d, tx, ty);
}

/** @param {number} angle in radians, less than a turn outside -π to π */
function shorterWay(angle) {
  return Math.abs(angle) > Math.PI ? angle - Math.sign(angle) * 2 * Math.PI : angle;
}

/** A path constraint. The port still finds the points on the path; this spaces and poses the bones. */
export class PathFollower {
  /**
   * @param {Spine} spine the port's module
   * @param {Spine} constraint the port's, which the timelines key
   * @param {boolean} before37 whether distances along the path follow 3.6's rules
   */
  constructor(spine, constraint, before37) {
    this.spine = spine;
    this.constraint = constraint;
    this.before37 = before37;
    if (!before37) startCurvesExactly(constraint);
  }

  update() {
    const { target, translateMix, rotateMix } = this.constraint;
    const path = target.getAttachment();
    if (path instanceof this.spine.PathAttachment && (translateMix > 0 || rotateMix > 0))
      this.#pose(this.#findPoints(path));
  }

  /**
   * @param {Spine} bone
   * @returns {number} how far along the path the next bone starts
   */
  #spaceAfter(bone) {
    const { SpacingMode, RotateMode } = this.spine;
    const { data, spacing } = this.constraint;
    const byLength = data.spacingMode === SpacingMode.Length;
    const byShare = data.spacingMode === SpacingMode.Percent;
    const stretches = data.rotateMode === RotateMode.ChainScale;
    if (!stretches && (this.before37 ? !byLength : byShare)) return spacing;
    if (bone.data.length < SHORTEST_BONE) return 0;
    if (byShare && !this.before37) return spacing;
    return (spacing + (byLength ? bone.data.length : 0)) * (worldLength(bone) / bone.data.length);
  }

  /**
   * @param {Spine} path
   * @returns {number[]} a point for each bone's origin and, in a chain, one for the last tip
   */
  #findPoints(path) {
    const { PositionMode, RotateMode, SpacingMode } = this.spine;
    const { constraint } = this;
    const { bones, data, position } = constraint;
    const tangents = data.rotateMode === RotateMode.Tangent;
    const spaced = tangents ? bones.slice(0, -1) : bones;
    constraint.spaces = [0, ...spaced.map((/** @type {Spine} */ bone) => this.#spaceAfter(bone))];

    // Since 3.7 a fixed position is measured on the setup path, and stretches with it.
    let isShare = data.positionMode === PositionMode.Percent;
    if (!isShare && path.constantSpeed && !this.before37) {
      constraint.position /= path.lengths[path.worldVerticesLength / 6 - (path.closed ? 1 : 2)];
      isShare = true;
    }
    const points = constraint.computeWorldPositions(
      path,
      constraint.spaces.length,
      tangents,
      isShare,
      data.spacingMode === SpacingMode.Percent,
    );
    constraint.position = position;
    return points;
  }

  /** @param {number[]} points */
  #pose(points) {
    const { RotateMode } = this.spine;
    const { bones, data, target, spaces, translateMix, rotateMix } = this.constraint;
    const { a, b, c, d } = target.bone.matrix;
    const offset = ((a * d > b * c ? 1 : -1) * data.offsetRotation * Math.PI) / 180;
    const rigid = data.rotateMode === RotateMode.Chain && offset === 0;

    let [x, y] = points;
    for (const [i, bone] of bones.entries()) {
      const { matrix } = bone;
      matrix.tx += (x - matrix.tx) * translateMix;
      matrix.ty += (y - matrix.ty) * translateMix;
      bone.appliedValid = false;
      const next = POINT * (i + 1);
      const [aheadX, aheadY] = [points[next] - x, points[next + 1] - y];
      [x, y] = [points[next], points[next + 1]];

      const length = worldLength(bone);
      if (data.rotateMode === RotateMode.ChainScale && length > 0) {
        const stretch = 1 + (Math.hypot(aheadX, aheadY) / length - 1) * rotateMix;
        matrix.a *= stretch;
        matrix.b *= stretch;
      }
      if (!(rotateMix > 0)) continue;

      let direction = Math.atan2(aheadY, aheadX);
      if (data.rotateMode === RotateMode.Tangent) direction = points[next - 1];
      else if (spaces[i + 1] === 0) direction = points[next + 2];
      if (rigid) {
        // The next bone starts at this one's tip, even where that is off the path.
        x += (length * Math.cos(direction) - aheadX) * rotateMix;
        y += (length * Math.sin(direction) - aheadY) * rotateMix;
      }
      turn(matrix, shorterWay(direction + offset - Math.atan2(matrix.b, matrix.a)) * rotateMix);
    }
  }
}

/**
 * The port, like 3.6, takes a point a little way into a curve for the curve's start.
 * @param {Spine} constraint
 */
function startCurvesExactly(constraint) {
  const addPoint = constraint.addCurvePosition;
  constraint.addCurvePosition = (/** @type {Spine[]} */ ...all) => {
    addPoint.apply(constraint, all);
    const [share, x, y, handleX, handleY] = all;
    if (share >= CURVE_START) return;
    const [points, at] = all.slice(-3);
    if (!share) points.splice(at, 2, x, y);
    points[at + 2] = Math.atan2(handleY - y, handleX - x);
  };
}

/**
 * The port, like 3.6, ignores a local transform constraint's scale and shear at a negative mix.
 * @param {Spine} constraint
 */
export function allowNegativeMixes(constraint) {
  const { bones, target, data, update } = constraint;
  if (!data.local) return;
  constraint.update = () => {
    update.call(constraint);
    const scaleMix = Math.min(constraint.scaleMix, 0);
    const shearMix = data.relative ? Math.min(constraint.shearMix, 0) : 0;
    if (scaleMix === 0 && shearMix === 0) return;
    /** @type {(own: number, goal: number) => number} */
    const scale = (own, goal) => {
      if (scaleMix === 0 || own <= SMALLEST_SCALE) return own;
      return data.relative ? own * (1 + (goal - 1) * scaleMix) : 1 + (goal / own - 1) * scaleMix;
    };
    for (const bone of bones)
      bone.updateWorldTransformWith(
        bone.ax,
        bone.ay,
        bone.arotation,
        scale(bone.ascaleX, target.ascaleX + data.offsetScaleX),
        scale(bone.ascaleY, target.ascaleY + data.offsetScaleY),
        bone.ashearX,
        bone.ashearY + (target.ashearY + data.offsetShearY) * shearMix,
      );
  };
}

/**
 * Before 3.8, one-bone IK aims as if the bone inherited all of its parent's transform.
 * @param {Spine} spine the port's module
 * @param {Spine} constraint
 */
export function aimAsIfInheriting(spine, constraint) {
  const { bones, update } = constraint;
  const [bone] = bones;
  const mode = bone?.data.transformMode;
  if (bones.length !== 1 || mode === spine.TransformMode.Normal) return;
  constraint.update = () => {
    bone.data.transformMode = spine.TransformMode.Normal;
    update.call(constraint);
    bone.data.transformMode = mode;
    const { ax, ay, arotation, ascaleX, ascaleY, ashearX, ashearY } = bone;
    bone.updateWorldTransformWith(ax, ay, arotation, ascaleX, ascaleY, ashearX, ashearY);
  };
}
