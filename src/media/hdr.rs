//! HDR metadata as x265 wants it. FFmpeg before 7 passes it to the container only.

use ffmpeg_next::ffi::AVPacketSideDataType as Kind;

use super::VideoInfo;

/// The `x265-params` entries that put the source's mastering display and light levels in the bitstream.
pub(super) fn x265_parameters(source: &VideoInfo) -> Vec<String> {
    let mut parameters = Vec::new();
    // Ten fractions (red, green, blue and white as x and y; least and most luminance), then two presence flags.
    if let Some(bytes) =
        source.side_data(Kind::AV_PKT_DATA_MASTERING_DISPLAY_METADATA).and_then(|bytes| bytes.get(..88))
    {
        let fields = bytemuck::pod_read_unaligned::<[[i32; 2]; 11]>(bytes);
        let units = |index: usize, scale: f64| {
            (f64::from(fields[index][0]) / f64::from(fields[index][1]) * scale).round() as i64
        };
        let point = |index| format!("({},{})", units(index, 50_000.0), units(index + 1, 50_000.0));
        if !fields[10].contains(&0) {
            let (most, least) = (units(9, 10_000.0), units(8, 10_000.0));
            parameters.push(format!(
                "master-display=G{}B{}R{}WP{}L({most},{least})",
                point(2),
                point(4),
                point(0),
                point(6)
            ));
        }
    }
    if let Some(bytes) = source.side_data(Kind::AV_PKT_DATA_CONTENT_LIGHT_LEVEL).and_then(|bytes| bytes.get(..8)) {
        let [brightest, average] = bytemuck::pod_read_unaligned::<[u32; 2]>(bytes);
        parameters.push(format!("max-cll={brightest},{average}"));
    }
    parameters
}
