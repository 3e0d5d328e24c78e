use std::fs;

use dungeon_engine::Options;
use dungeon_generate::internal::Random;
use dungeon_generate::{Family, Generator, Recipe, Sizes};

use super::*;
use crate::oracle::reference_minutes;

fn drawn(count: u64) -> Vec<Dungeon> {
    let mut recipe = Recipe::new(Family::Mixed, 1);
    recipe.sizes = Sizes::up_to(11);
    let generator = Generator::new(recipe).unwrap();
    (1..=count).map(|number| generator.case(number).unwrap().into_dungeon()).collect()
}

fn solved(cases: &[Dungeon]) -> Cases {
    Cases::new(cases.iter().map(|case| (case, reference_minutes(case))))
}

fn prepared(path: &Path) -> Result<Cases, Error> {
    Cases::prepare(Some(path), &Options::default(), path.parent().unwrap(), &|_| {})
}

#[test]
fn splices_agree_with_those_of_a_vector_in_memory_and_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [canonical, untidy] = ["canonical", "untidy"].map(|name| folder.path().join(name));
    let all = drawn(60);
    let text = String::from_utf8(case_text(&all)).unwrap();
    fs::write(&canonical, &text).unwrap();
    fs::write(&untidy, text.replace('\n', "\r\n")).unwrap();
    assert_eq!(prepared(&canonical).unwrap().path(), Some(&*canonical));
    assert_eq!(fs::read_to_string(prepared(&untidy).unwrap().path().unwrap()).unwrap(), text);

    let mut random = Random::new(1, 0);
    for mut cases in [solved(&all), prepared(&canonical).unwrap(), prepared(&untidy).unwrap()] {
        let mut model = all.clone();
        for _ in 0..20 {
            let first = random.below(model.len());
            let replaced = first..model.len().min(first + random.below(4));
            let replacement = &all[first % 50..][..random.below(4)];
            cases = cases.splice(replaced.clone(), &solved(replacement)).unwrap();
            model.splice(replaced, replacement.iter().cloned());

            assert_eq!(cases.text().unwrap(), case_text(&model));
            assert_eq!(cases.answers().unwrap(), solved(&model).answers().unwrap());
            assert_eq!(cases.amount(), solved(&model).amount());
            assert_eq!(cases.amount().bytes, case_text(&model).len() as u64);
            assert_eq!(cases.size(first / 2).unwrap(), model[first / 2].size());
        }
    }
}

#[test]
fn a_file_that_changes_or_goes_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.in");
    fs::write(&path, case_text(&drawn(3))).unwrap();
    let cases = prepared(&path).unwrap();
    fs::write(&path, case_text(&drawn(2))).unwrap();
    assert!(cases.case(0).unwrap_err().to_string().contains("test.in: it was changed"));
    fs::remove_file(&path).unwrap();
    assert!(cases.size(0).unwrap_err().to_string().contains("test.in: it has gone"));
}
