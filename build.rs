//! Tells the code which FFmpeg it is built against, where their APIs differ.

fn main() {
    for version in ["ffmpeg_6_1", "ffmpeg_7_1"] {
        println!("cargo::rustc-check-cfg=cfg({version})");
        if std::env::var(format!("DEP_FFMPEG_{}", version.to_uppercase())).is_ok_and(|found| found == "true") {
            println!("cargo::rustc-cfg={version}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
