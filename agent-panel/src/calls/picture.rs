//! Decodes the untrusted images in results, within bounds.

use std::io::Cursor;

use egui::ColorImage;
use image::{ImageReader, Limits};

const MAX_SIDE: u32 = 8192;
const MAX_MEMORY: u64 = 64 << 20;
/// Enough for the widest sidebar on a dense screen.
const SHOWN_SIDE: u32 = 1024;

/// `None` for an image that is broken or too large.
pub fn decode(bytes: &[u8]) -> Option<ColorImage> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits.max_alloc = Some(MAX_MEMORY);
    let mut reader = (ImageReader::new(Cursor::new(bytes)).with_guessed_format()).ok()?;
    reader.limits(limits);
    let mut image = reader.decode().ok()?;
    if image.width().max(image.height()) > SHOWN_SIDE {
        image = image.thumbnail(SHOWN_SIDE, SHOWN_SIDE);
    }
    let size = [image.width(), image.height()].map(|side| side as usize);
    (!size.contains(&0)).then(|| ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8()))
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, ImageFormat};

    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let image = GrayImage::new(width, height);
        image.write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn large_images_shrink_and_huge_or_broken_ones_are_refused() {
        assert_eq!(decode(&png(2048, 8)).unwrap().resolution(), [1024, 4]);
        assert!(decode(&png(MAX_SIDE + 1, 1)).is_none());
        assert!(decode(&png(8, 8)[..30]).is_none());
        assert!(decode(b"<svg/>").is_none());
    }
}
