//! Draws egui's meshes on the CPU, so that snapshots need no GPU and match on every machine.

use std::collections::HashMap;

use egui::epaint::{Primitive, Vertex};
use egui::{Color32, Context, FullOutput, ImageData, Pos2, Rect, TextureId, TexturesDelta, pos2};
use egui_kittest::TestRenderer;
use image::{Rgba, RgbaImage};

#[derive(Default)]
pub struct Rasteriser {
    textures: HashMap<TextureId, Texture>,
}

struct Texture {
    size: [usize; 2],
    pixels: Vec<Color32>,
}

impl TestRenderer for Rasteriser {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(image) = &change.image;
                let (size, pixels) = (change.image.resolution(), image.pixels());
                let Some([x, y]) = change.pos else {
                    let pixels = pixels.to_vec();
                    self.textures.insert(id, Texture { size, pixels });
                    continue;
                };
                let texture = self.textures.get_mut(&id).expect("a texture to patch");
                for (line, row) in pixels.chunks(size[0]).enumerate() {
                    let start = (y + line) * texture.size[0] + x;
                    texture.pixels[start..][..row.len()].copy_from_slice(row);
                }
            }
        }
        delta.clear();
    }

    fn render(&mut self, ctx: &Context, output: &FullOutput) -> Result<RgbaImage, String> {
        let scale = output.pixels_per_point;
        let screen = ctx.content_rect() * scale;
        let backdrop = Rgba(ctx.global_style().visuals.panel_fill.to_array());
        let (width, height) = (screen.width() as u32, screen.height() as u32);
        let mut canvas = RgbaImage::from_pixel(width, height, backdrop);
        for clipped in ctx.tessellate(output.shapes.clone(), scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else {
                return Err("only meshes can be drawn".into());
            };
            let clip = (clipped.clip_rect * scale).intersect(screen);
            let texture = &self.textures[&mesh.texture_id];
            for corners in mesh.indices.as_chunks::<3>().0 {
                let triangle = corners.map(|corner| mesh.vertices[corner as usize]);
                fill(&mut canvas, clip, texture, triangle, scale);
            }
        }
        Ok(canvas)
    }
}

/// Twice the signed area of a triangle, in whole 256ths of a pixel so that shared edges agree.
fn area(a: [i64; 2], b: [i64; 2], c: [i64; 2]) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn fill(canvas: &mut RgbaImage, clip: Rect, texture: &Texture, mut v: [Vertex; 3], scale: f32) {
    let fixed = |p: Pos2| [(p.x * 256.0).round() as i64, (p.y * 256.0).round() as i64];
    let mut corners = v.map(|vertex| fixed(vertex.pos * scale));
    if area(corners[0], corners[1], corners[2]) < 0 {
        corners.swap(1, 2);
        v.swap(1, 2);
    }
    let [a, b, c] = corners;
    let whole = area(a, b, c) as f32;
    if whole == 0.0 {
        return;
    }
    // A pixel exactly on an edge belongs to just one of the two triangles that share it.
    let bias = |from: [i64; 2], to: [i64; 2]| i64::from(from < to);
    let (bias_a, bias_b, bias_c) = (bias(b, c), bias(c, a), bias(a, b));
    let colors = v.map(|vertex| vertex.color.to_array().map(f32::from));
    let is_flat = v[0].uv == v[1].uv && v[1].uv == v[2].uv;
    let flat_texel = texture.sample(v[0].uv);

    let bounds = Rect::from_points(&v.map(|vertex| vertex.pos * scale))
        .expand(0.5)
        .intersect(clip);
    let stride = canvas.width() as usize;
    let bytes: &mut [u8] = canvas;
    for y in bounds.top().round() as usize..bounds.bottom().round() as usize {
        for x in bounds.left().round() as usize..bounds.right().round() as usize {
            let center = [x as i64 * 256 + 128, y as i64 * 256 + 128];
            let (wa, wb, wc) = (area(b, c, center), area(c, a, center), area(a, b, center));
            if wa < bias_a || wb < bias_b || wc < bias_c {
                continue;
            }
            let mix =
                |a: f32, b: f32, c: f32| (a * wa as f32 + b * wb as f32 + c * wc as f32) / whole;
            let texel = if is_flat {
                flat_texel
            } else {
                let u = mix(v[0].uv.x, v[1].uv.x, v[2].uv.x);
                texture.sample(pos2(u, mix(v[0].uv.y, v[1].uv.y, v[2].uv.y)))
            };
            let source = |i: usize| mix(colors[0][i], colors[1][i], colors[2][i]) * texel[i];
            let behind = 1.0 - source(3) / 255.0;
            let at = (y * stride + x) * 4;
            for i in 0..3 {
                bytes[at + i] = (source(i) + f32::from(bytes[at + i]) * behind + 0.5) as u8;
            }
        }
    }
}

impl Texture {
    /// Bilinear, with each channel from 0 to 1.
    fn sample(&self, uv: Pos2) -> [f32; 4] {
        let [width, height] = self.size;
        let x = (uv.x * width as f32 - 0.5).max(0.0);
        let y = (uv.y * height as f32 - 0.5).max(0.0);
        let mut sum = [0.0; 4];
        for (down, row_weight) in [(0, 1.0 - y.fract()), (1, y.fract())] {
            for (right, weight) in [(0, 1.0 - x.fract()), (1, x.fract())] {
                let row = (y as usize + down).min(height - 1);
                let texel = self.pixels[row * width + (x as usize + right).min(width - 1)];
                for (total, channel) in sum.iter_mut().zip(texel.to_array()) {
                    *total += f32::from(channel) / 255.0 * row_weight * weight;
                }
            }
        }
        sum
    }
}
