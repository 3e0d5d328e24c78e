//! Picking cases from a set, and joining sets.

use std::fs;

use tempfile::TempDir;

use crate::common::{dungeon, dungeon_in};

fn printed(line: &str, input: &str) -> String {
    let ran = dungeon(&line.split(' ').collect::<Vec<_>>(), input);
    assert_eq!((ran.status, &*ran.stderr), (0, ""), "{line}");
    ran.stdout
}

#[test]
fn a_list_picks_the_same_cases_in_every_command() {
    let set = printed("gen --seed 1 --size 1-4x2-4x2-4 --cases 40", "");
    let picked = printed("gen --seed 1 --size 1-4x2-4x2-4 --cases 40 --case 39-,5,20-21", "");
    assert_eq!(printed("fmt --case 5,20-21,39-", &set), picked);
    let answers = printed("solve", &set);
    let answers: Vec<_> = answers.split_inclusive('\n').collect();
    let expected = [5, 20, 21, 39, 40].map(|number| answers[number - 1]).concat();
    assert_eq!(printed("solve", &picked), expected);
    assert_eq!(printed("--case 5,20-21,39-", &set), expected);
    let csv = printed("--format csv --case 5,20", &set);
    assert!(csv.contains("\n-,5,") && csv.contains("\n-,20,"), "{csv}");
    let drawn = [5, 20].map(|number| printed(&format!("show --case {number}"), &set));
    assert_eq!(printed("show --case 5,20", &set), drawn.join("\n"));

    let ran = dungeon(&["--case", "5,50,60"], &set);
    assert!(ran.status == 2 && ran.stderr.contains("no case 50: the input has 40"), "{ran:?}");
    assert!(dungeon(&["show", "--case", "1,3", "-o", "x.png"], &set).stderr.contains("one case"));
}

#[test]
fn fmt_picks_cases_by_their_answers() {
    let [short, trapped, long] = ["1 1 2\nSE\n\n", "1 1 3\nS#E\n\n", "1 1 3\nS.E\n\n"];
    let file = |cases: &[&str]| cases.concat() + "0 0 0\n";
    let set = file(&[short, trapped, long]);
    assert_eq!(printed("fmt --escaped", &set), file(&[short, long]));
    assert_eq!(printed("fmt --trapped", &set), file(&[trapped]));
    assert_eq!(printed("fmt --min-minutes 2", &set), file(&[long]));
    assert_eq!(printed("fmt --min-minutes 2 --case 1-2", &set), file(&[]));
    assert_eq!(printed("fmt --max-minutes 1", &set), file(&[short]));
    assert_eq!(printed("fmt --min-minutes 2 --max-minutes 2", &set), file(&[long]));
    for flags in ["--min-minutes 3 --max-minutes 2", "--max-minutes 0", "--trapped --max-minutes 5"]
    {
        for command in ["fmt", "gen"] {
            let line = format!("{command} {flags}");
            let ran = dungeon(&line.split(' ').collect::<Vec<_>>(), &set);
            assert!(ran.status == 2 && ran.stdout.is_empty(), "{line}: {ran:?}");
        }
    }
}

#[test]
fn gen_draws_cases_between_two_numbers_of_minutes() {
    let set = printed("gen --seed 1 --cases 60 --min-minutes 7 --max-minutes 9", "");
    let answers = printed("solve", &set);
    let counts = [7, 8, 9].map(|minutes| answers.matches(&format!(" in {minutes} ")).count());
    assert!(counts.iter().sum::<usize>() == 60 && !counts.contains(&0), "{answers}");
}

#[test]
fn fmt_keeps_huge_cases_in_their_places() {
    let small = printed("gen --seed 1 --cases 3", "").replace("0 0 0\n", "");
    let huge = printed("gen --seed 1 open --size 2x3x700000", "").replace("0 0 0\n", "");
    let set = format!("{small}{huge}{small}{huge}0 0 0\n");
    assert!(printed("fmt", &set) == set);
}

#[test]
fn many_files_give_what_they_give_one_by_one_on_any_threads() {
    let folder = TempDir::new().unwrap();
    let names: Vec<_> = (1..=40).map(|number| format!("{number}.in")).collect();
    for (seed, name) in (1..).zip(&names) {
        // File 20 is too large to be read ahead.
        let cases = if seed == 20 { 900 } else { 5 };
        let set = printed(&format!("gen --seed {seed} --cases {cases}"), "");
        let text = match seed % 9 {
            4 => set.replace("0 0 0\n", ""),
            7 => set.replacen('S', "?", 2),
            8 => format!("A title\n{set}"),
            _ => set,
        };
        fs::write(folder.path().join(name), text).unwrap();
    }
    // This one proves too large only when it is unpacked.
    dungeon_in(&folder, &["gen", "open", "--seed", "1", "--cases", "900", "-o", "big.gz"]);
    fs::rename(folder.path().join("big.gz"), folder.path().join("30.in")).unwrap();
    for (command, files_read) in
        [(&["--keep-going", "--format", "jsonl"][..], 40), (&["validate"], 40), (&["--route"], 7)]
    {
        let alone = names[..files_read].iter().map(|name| {
            let ran = dungeon_in(&folder, &[command, &[name]].concat());
            [ran.stdout, ran.stderr]
        });
        let expected: (String, String) = alone.map(Into::into).unzip::<String, String, _, _>();
        for jobs in ["1", "2", "5"] {
            let names = names.iter().map(String::as_str);
            let args: Vec<_> = command.iter().copied().chain(["-j", jobs]).chain(names).collect();
            let ran = dungeon_in(&folder, &args);
            assert!(ran.status != 0 && (ran.stdout, ran.stderr) == expected, "{args:?}");
        }
    }
}

#[test]
fn fmt_joins_named_files_and_refuses_concatenated_ones() {
    let folder = TempDir::new().unwrap();
    let shards = [1, 2].map(|k| printed(&format!("gen --seed 1 --cases 9 --shard {k}/2"), ""));
    for (name, text) in [("a.in", &shards[0]), ("b.in", &shards[1]), ("c.in", &shards.concat())] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        dungeon_in(&folder, &["fmt", "a.in", "b.in"]).stdout,
        printed("gen --seed 1 --cases 9", "")
    );
    let ran = dungeon_in(&folder, &["fmt", "c.in", "-o", "d.in"]);
    assert!(ran.status == 2 && ran.stderr.contains("dungeon fmt a.in b.in"), "{ran:?}");
    assert!(!folder.path().join("d.in").exists());

    let ran = dungeon(&["fmt"], shards[0].clone() + "Escaped in 11 minute(s).\n");
    assert!(ran.status == 0 && ran.stdout == shards[0] && ran.stderr.contains("is ignored"));
}
