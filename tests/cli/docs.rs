//! Runs every command that the manual shows. In a `console` block, the lines after a command must be printed.

use std::path::Path;

use crate::lab::{Lab, ROOT, printed};

fn follow(page: &str) {
    let (lab, path) = (Lab::new(), Path::new(ROOT).join(page));
    let text = std::fs::read_to_string(&path).unwrap();
    let (mut output, mut commands) = (String::new(), 0);
    for block in text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| block.starts_with("sh\n") || block.starts_with("console\n"))
    {
        for line in block.lines().skip(1) {
            if let Some(line) = line.trim_start_matches("$ ").strip_prefix("ludogate ") {
                let mut command = lab.command(line);
                command.env("OPENFPGALOADER", "true");
                output = printed(command, 0);
                commands += 1;
            } else if block.starts_with("console") && line != "..." {
                assert!(output.contains(line), "{page} shows {line:?}, but the output is:\n{output}");
            }
        }
    }
    assert!(commands > 0 || !text.contains("```sh"), "{page} shows commands that were not run");
    for link in text
        .split("](")
        .skip(1)
        .filter_map(|rest| rest.split([')', '#']).next())
        .filter(|link| !link.starts_with("http"))
    {
        assert!(path.with_file_name(link).exists(), "{page} links to {link}");
    }
}

#[test]
fn the_readme_holds() {
    follow("README.md");
}

/// A test for each page of the manual, and one that no page is left out.
macro_rules! pages {
    ($($page:ident)*) => {
        $(#[test]
        fn $page() {
            follow(&format!("docs/{}.md", stringify!($page).replace('_', "-")));
        })*

        #[test]
        fn every_page_is_followed() {
            let files = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().flatten();
            let pages = files.filter(|file| file.path().extension() == Some("md".as_ref()));
            assert_eq!(pages.count(), [$(stringify!($page)),*].len());
        }
    };
}

pages! {
    architecture board_games browser cascades cellular chips fpga gals games glossary installing library life minimize pcb performance roms scripts tables
    tictactoe verifying verilog wiring
}
