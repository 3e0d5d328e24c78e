//! `bench --against`. The library tests its statistics, on simulated solvers.

use super::*;

/// No noise reaches it.
const VAST_TOLERANCE: [&str; 2] = ["--tolerance", "100000000%"];

#[test]
fn the_answer_comes_first_and_every_export_holds_the_intervals() {
    let bench = Bench::new();
    let same = format!("same='{PROGRAM}'");
    let solvers = ["--solver", &same, "--against", &same, "--only", "maze,tiny", "--cases", "2"];
    let exports =
        "--export-json a.json --export-csv a.csv --export-markdown a.md --export-svg a.svg";
    let ran = bench
        .run(&[&solvers[..], &VAST_TOLERANCE, &exports.split(' ').collect::<Vec<_>>()].concat());
    let answer = ran.stdout.lines().next().unwrap_or_default();
    assert!(ran.status == 0 && answer.starts_with("same against same (old): "), "{ran:?}");
    assert!(bench.read("a.md").starts_with(answer) && bench.read("a.svg").contains(answer));
    assert_eq!(bench.read("a.svg").matches("<circle").count(), 3);

    let report: Value = serde_json::from_str(&bench.read("a.json")).unwrap();
    assert_eq!(column(&report["workloads"][0]["results"], "solver"), ["same", "same (old)"]);
    let against = &report["against"];
    assert_eq!(column(&against["workloads"], "name"), ["maze", "tiny"]);
    assert_eq!(against["workloads"][0]["pairs"], 8);
    let table = bench.read("a.csv");
    let fields: Vec<f64> = table.split([',', '\n']).filter_map(|it| it.parse().ok()).collect();
    for shift in items(&against["workloads"]).chain([&against["overall"]]) {
        let [low, change, high] = ["low", "change", "high"].map(|it| shift[it].as_f64().unwrap());
        assert!(low <= change && change <= high, "{shift}");
        let is_it = |three: &[f64]| {
            three.iter().zip([change, low, high]).all(|(a, b)| (a - b).abs() < 1e-9)
        };
        assert!(fields.windows(3).any(is_it), "{shift} in {table}");
    }
}

#[test]
fn a_wrong_new_solver_is_a_finding_and_a_wrong_old_one_is_an_error() {
    let bench = Bench::new();
    bench.write("broken.c", "int main( {");
    let right = format!("right='{PROGRAM}'");
    for (new, old, status, start) in [
        ("wrong=echo 0", &*right, 1, "wrong fails on maze: WA"),
        ("wrong=echo 0", "false=false", 1, "wrong fails on maze: WA"),
        ("broken.c", &right, 1, "broken.c fails on maze: CE"),
        (&right, "wrong=echo 0", 2, "wrong fails on maze: WA"),
    ] {
        let ran = bench.run(&["--solver", new, "--against", old, "--only", "maze,tiny"]);
        assert!(ran.status == status && ran.stdout.starts_with(start), "{ran:?}");
        assert_eq!(ran.stdout.contains("on tiny"), status == 2, "{ran:?}");
    }
}
