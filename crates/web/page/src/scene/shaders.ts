/** The GLSL for blocks and the sky. Positions are relative to the eye, and colours are sRGB. */

import { FLAGS } from "./meshes";

/** How many positions of a stroke are shown. */
export const MAX_DABS = 48;

const SKY = `
uniform vec3 horizon;
uniform vec3 zenith;

vec3 skyAt(vec3 direction) {
  return mix(horizon, zenith, smoothstep(-0.35, 0.45, normalize(direction).y));
}`;

export const SKY_VERTEX = `
uniform mat4 projectionMatrix;
uniform mat4 viewMatrix;
in vec3 position;
out vec3 direction;

void main() {
  vec2 slope = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  direction = vec3(slope, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

export const SKY_FRAGMENT = `
precision highp float;
${SKY}
in vec3 direction;
out vec4 pixel;

void main() {
  pixel = vec4(skyAt(direction), 1.0);
}`;

export const BLOCK_VERTEX = `
uniform mat4 projectionMatrix;
uniform mat4 modelViewMatrix;
uniform mat4 viewMatrix;
uniform int columns;
in uvec3 position;
in uvec3 surface;
out vec2 uv;
centroid out vec2 coveredUv;
centroid out vec3 light;
out vec3 inBatch;
out vec3 fromEye;
flat out vec2 sprite;
flat out int flags;

void main() {
  inBatch = uintBitsToFloat(position);
  uv = coveredUv = vec2(surface.x & 0xffffu, surface.x >> 16) / 1024.0;
  int index = int(surface.y & 0xffffu);
  sprite = vec2(index % columns, index / columns);
  light = vec3(uvec3(surface.z, surface.z >> 8, surface.z >> 16) & 255u) / 255.0;
  flags = int(surface.z >> 24);
  vec4 seen = modelViewMatrix * vec4(inBatch, 1.0);
  fromEye = seen.xyz * mat3(viewMatrix);
  gl_Position = projectionMatrix * seen;
}`;

export const BLOCK_FRAGMENT = `
precision highp float;
${SKY}
uniform sampler2D atlas;
// The pixels along a sprite's side.
uniform float cell;
// The middle of the loaded chunks, and the distances from it at which fog starts and is complete.
uniform vec2 fogCentre;
uniform vec2 fogRange;
uniform vec3 changedColour;
uniform vec3 removedColour;
// Blocks within the box are mixed with the colour, by its alpha.
uniform vec3 boxMin;
uniform vec3 boxMax;
uniform vec4 boxColour;
// The line along which a brush is shown. The weights leave out the height if it acts on columns.
uniform vec3 dabs[${MAX_DABS}];
uniform int dabCount;
uniform float brushRadius;
uniform vec3 brushWeights;
// Everything is mixed with this colour, by its alpha.
uniform vec4 wash;
uniform float opacity;
in vec2 uv;
centroid in vec2 coveredUv;
centroid in vec3 light;
in vec3 inBatch;
in vec3 fromEye;
flat in vec2 sprite;
flat in int flags;
out vec4 pixel;

// Sprites repeat over merged faces, so the level is chosen here, from coordinates that do not jump.
float mipLevel() {
  float area = length(dFdx(uv)) * length(dFdy(uv));
  return clamp(0.5 * log2(area * cell * cell), 0.0, log2(cell));
}

// 1 on the edges of blocks, and a little on faces that are too small to show edges.
float blockEdges(vec3 normal) {
  vec3 width = fwidth(inBatch);
  vec3 pixels = abs(fract(inBatch + 0.5) - 0.5) / max(width, 1e-5) + 9.0 * abs(normal);
  float edge = 1.0 - smoothstep(0.4, 1.2, min(pixels.x, min(pixels.y, pixels.z)));
  return mix(edge, 0.4, smoothstep(0.1, 0.3, length(width)));
}

float distanceToStroke() {
  float nearest = 1e6;
  for (int index = 0; index < dabCount; index++) {
    vec3 start = dabs[max(index - 1, 0)];
    vec3 along = (dabs[index] - start) * brushWeights;
    vec3 offset = (fromEye - start) * brushWeights;
    float share = clamp(dot(offset, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
    nearest = min(nearest, length(offset - share * along));
  }
  return nearest;
}

void main() {
  float level = mipLevel();
  vec2 inSprite = clamp(fract(coveredUv), 0.002, 0.998);
  vec4 texel = textureLod(atlas, (sprite + inSprite) * cell / vec2(textureSize(atlas, 0)), level);
  vec3 normal = normalize(cross(dFdx(fromEye), dFdy(fromEye)));
  float edges = blockEdges(normal);
  float fromBrush = distanceToStroke() - brushRadius;
  float rim = 1.0 - smoothstep(0.8, 1.8, abs(fromBrush) / max(fwidth(fromBrush), 1e-5));

#ifdef TRANSLUCENT
  float alpha = texel.a * opacity;
#else
  // Thin plants would vanish in the smaller levels.
  if (texel.a < mix(0.5, 0.25, min(level, 1.0))) discard;
  float alpha = 1.0;
#endif
  vec3 colour = texel.rgb / max(texel.a, 0.004) * light;

  if ((flags & ${FLAGS.removed}) != 0) {
    colour = removedColour;
    alpha = mix(0.16, 0.55, edges);
  } else if ((flags & ${FLAGS.changed}) != 0) {
    colour = mix(colour, changedColour, mix(0.06, 0.7, edges));
  }
  vec3 inBlock = fromEye - 0.02 * normal;
  if (all(greaterThan(inBlock, boxMin)) && all(lessThan(inBlock, boxMax))) {
    colour = mix(colour, boxColour.rgb, boxColour.a);
  }
  if (dabCount > 0) {
    colour = mix(colour, vec3(1.0), max(rim, fromBrush < 0.0 ? 0.16 : 0.0));
  }
  colour = mix(colour, wash.rgb * (0.5 + 0.5 * light), wash.a);
  float fog = smoothstep(fogRange.x, fogRange.y, distance(fromEye.xz, fogCentre));
  pixel = vec4(mix(colour, skyAt(fromEye), fog), alpha);
}`;
