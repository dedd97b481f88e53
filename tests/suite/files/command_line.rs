//! What scripts and terminals see.

use super::*;

#[test]
fn a_wrong_command_line_exits_with_2() {
    let scratch = Scratch::with_clip(3);
    for (arguments, words) in [
        ("assemble source.y4m", "--output"),
        ("assemble source.y4m -o out.txt", "unknown kind of output"),
        ("assemble source.y4m -o out.mkv --report out.xml", "out.xml"),
        ("assemble source.y4m -o out.mkv --factor 1", "factor"),
        ("assemble source.y4m -o out.mkv --shard 0/2", "from 1 to N"),
        ("assemble source.y4m -o out.mkv --fuse --metric fmis", "coherence"),
        ("score source.y4m a=truth.y4m A=truth.y4m", "is taken"),
        ("score source.y4m truth.y4m -k 0", "above 0"),
        ("score source.y4m truth.y4m --simd mmx", "mmx"),
    ] {
        scratch.fails(&format!("tweenpick {arguments}"), 2, &[words]);
    }
}

#[test]
fn fail_below_has_its_own_exit_code_and_still_reports() {
    let scratch = Scratch::with_clip(6);
    scratch.ffmpeg("-i truth.y4m -vf \"gblur=6:enable='eq(n,5)'\" blurred.y4m");
    scratch.run("tweenpick score source.y4m truth.y4m --fail-below 40");
    scratch.fails("tweenpick score source.y4m blurred.y4m --fail-below 40 --report out.csv", 3, &["slot 2"]);
    assert_eq!(scratch.csv("out.csv").len(), 5);
}

#[test]
fn quiet_says_nothing_and_colour_needs_a_terminal_without_no_color() {
    let scratch = Scratch::with_clip(12);
    assert_eq!(scratch.run("tweenpick assemble source.y4m truth.y4m -q -o out.y4m 2>&1"), "");
    let on_terminal =
        |line: &str| scratch.run(&format!("TERM=xterm script -qc '{line}' /dev/null < /dev/null || true"));
    assert!(on_terminal("NO_COLOR= tweenpick score gone.mp4 truth.y4m").contains("\x1b[31m"));
    assert!(on_terminal("NO_COLOR=1 tweenpick score gone.mp4 truth.y4m").contains("error: gone.mp4"));
    assert!(on_terminal("tweenpick score source.y4m truth.y4m").contains("/11 slots"));
}

#[test]
fn help_completions_and_the_manual_cover_the_commands() {
    let scratch = Scratch::new();
    for command in ["", "assemble", "score", "align", "merge", "rank", "inspect", "evaluate"] {
        assert!(scratch.run(&format!("tweenpick {command} --help")).contains("Example"), "{command}");
    }
    let completed = scratch.run("source <(tweenpick completions bash); COMP_WORDS=(tweenpick assemble --fu); COMP_CWORD=2; _tweenpick tweenpick --fu assemble; echo $COMPREPLY");
    assert_eq!(completed, "--fuse\n");
    assert!(scratch.run("tweenpick man").contains(".TH tweenpick 1"));
    assert!(scratch.run("tweenpick man pages; cat pages/tweenpick-assemble.1").contains("shard"));
}
