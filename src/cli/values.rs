//! Reads the values of flags.

use tweenpick::media::Rational;
use tweenpick::{Position, Shard};

/// `60`, `59.94` or `60000/1001`.
pub fn frame_rate(text: &str) -> Result<Rational, String> {
    let exact =
        text.split_once('/').and_then(|(above, below)| Some(Rational(above.parse().ok()?, below.parse().ok()?)));
    let decimal = || {
        let rate = text.parse::<f64>().ok().filter(|rate| (0.001..=1e5).contains(rate))?;
        // 23.976 and its kin are short for fractions of 1001.
        let nominal = (rate * 1.001).round();
        let is_ntsc = rate.fract() != 0.0 && nominal % 6.0 == 0.0 && (nominal / 1.001 - rate).abs() < 0.005;
        Some(if is_ntsc {
            Rational(nominal as i32 * 1000, 1001)
        } else {
            Rational((rate * 1000.0).round() as i32, 1000)
        })
    };
    let rate = exact.or_else(decimal).filter(|rate| rate.0 > 0 && rate.1 > 0);
    rate.map(|rate| rate.reduce()).ok_or_else(|| "expected a frame rate such as 60, 59.94 or 60000/1001".to_owned())
}

/// `90.5`, `1:30.5`, `0:01:30` or `2160f`.
pub fn position(text: &str) -> Result<Position, String> {
    let frame = text.strip_suffix('f').and_then(|frame| frame.parse().ok()).map(Position::Frame);
    let seconds = || {
        let mut parts = text
            .splitn(3, ':')
            .map(|part| part.parse::<f64>().ok().filter(|part| part.is_finite() && part.is_sign_positive()));
        parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part?)).map(Position::Seconds)
    };
    frame.or_else(seconds).ok_or_else(|| "expected seconds (90.5), a time (1:30.5) or a frame (2160f)".to_owned())
}

/// `I/N`.
pub fn shard(text: &str) -> Result<Shard, String> {
    let shard = text
        .split_once('/')
        .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
    shard.ok_or_else(|| "expected I/N, such as 2/8".to_owned())
}

/// `KEY=VALUE`.
pub fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// A finite number.
pub fn number(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| "expected a number".to_owned())
}

/// A finite number above 0.
pub fn positive(text: &str) -> Result<f32, String> {
    number(text).ok().filter(|&number| number > 0.0).ok_or_else(|| "expected a number above 0".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_exact() {
        let read = |text| frame_rate(text).map(|rate| (rate.0, rate.1)).ok();
        assert_eq!(
            ["60", "23.976", "23.98", "59.94", "12.5", "50/2"].map(read),
            [(60, 1), (24000, 1001), (24000, 1001), (60000, 1001), (25, 2), (25, 1)].map(Some)
        );
        assert_eq!(["0", "-24", "1/0", "nan", "fast"].map(read), [None; 5]);
    }

    #[test]
    fn positions_are_times_or_frames() {
        assert_eq!(position("1:02:03.5"), Ok(Position::Seconds(3723.5)));
        assert_eq!(position("48f"), Ok(Position::Frame(48)));
        assert!(["-1", "1:2:3:4", "inf", "f"].iter().all(|text| position(text).is_err()));
    }
}
