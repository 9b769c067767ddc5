#version 460
// Shades with the textures and the parameters of each primitive's own material.
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 colour;

layout(set = 0, binding = 0) uniform sampler2D skins[];
layout(set = 0, binding = 1) uniform texture2D maps[];
layout(set = 0, binding = 2) uniform sampler linear;
layout(set = 1, binding = 0) readonly buffer Material { vec4 tint; uint glow_map; } materials[];
layout(push_constant) uniform Push { uint sky; };

void main() {
  vec4 skin = texture(skins[nonuniformEXT(material)], uv);  // without nonuniformEXT: missing-non-uniform
  vec4 tint = materials[nonuniformEXT(material)].tint;  // without nonuniformEXT: missing-non-uniform
  uint glow_map = materials[nonuniformEXT(material)].glow_map;  // without nonuniformEXT: missing-non-uniform
  vec4 glow = texture(nonuniformEXT(sampler2D(maps[glow_map], linear)), uv);  // without nonuniformEXT: missing-non-uniform
  colour = skin * tint + glow + texture(skins[sky], uv);
}
