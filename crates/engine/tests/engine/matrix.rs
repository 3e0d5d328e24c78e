//! The events of a run are the same for every thread count, chunk size, source and instruction set.

use std::fmt::Write as _;
use std::io::{self, Cursor, Read, Write};

use dungeon_core::internal::{Form, InstructionSet};
use dungeon_core::{Dungeon, Position, Size, Solver};
use dungeon_engine::{Error, Event, Input, Options, Shard, solve};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tempfile::NamedTempFile;

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn dungeons(&mut self, count: usize) -> Vec<Dungeon> {
        let mut dungeon = || {
            let most = self.pick(&[2, 4, 4, 9, 20]);
            let size =
                Size::new(1 + self.below(most), 1 + self.below(most), 2 + self.below(4 * most));
            let exit = Position::new(size.levels - 1, size.rows - 1, size.columns - 1);
            Dungeon::from_fn(size, Position::new(0, 0, 0), exit, |_| self.below(4) > 0).unwrap()
        };
        (0..count).map(|_| dungeon()).collect()
    }

    /// Cases in assorted layouts, with up to `damage` things wrong or doubtful.
    fn text(&mut self, dungeons: &[Dungeon], damage: usize) -> Vec<u8> {
        let layouts = ["\n", "\n", "\n", "\r\n", "\r", " ", "\u{a0}\n  "];
        let (usual, mixes) = (self.pick(&layouts), self.below(3) == 0);
        let mut text = self.pick(&["", "", "\u{feff}", "Test case 1\n"]).to_owned();
        for dungeon in dungeons {
            text +=
                &dungeon.to_string().replace('\n', if mixes { self.pick(&layouts) } else { usual });
        }
        let mut text =
            (text + self.pick(&["0 0 0\n", "0 0 0\n", "0 0 0", "0 0 0\nThe end"])).into_bytes();
        for _ in 0..damage {
            let swapped = "\n3 2 1\nS\n.\n.\n\n.\n.\nE\n";
            let piece =
                self.pick(&["", "", "S", "x", "\n", " 7 ", "\n..\n", "\n0 0 0\n", "…", swapped]);
            let anywhere = self.below(text.len());
            let header =
                text[anywhere..].iter().position(u8::is_ascii_digit).map(|ahead| anywhere + ahead);
            let at = header.filter(|_| self.below(2) == 0).unwrap_or(anywhere);
            let removed = if piece.is_empty() { self.pick(&[1, 9, 5000]) } else { 0 };
            text.splice(at..text.len().min(at + removed), piece.bytes());
        }
        text
    }

    fn options(&mut self, base: &Options) -> Options {
        let mut options = base.clone();
        options.threads = self.pick(&[1, 2, 3, 8]);
        options.map_files = self.below(3) > 0;
        options.tuning.chunk_bytes = self.pick(&[1, 17, 200, 3000, 1 << 20]);
        options.tuning.instructions = self.pick(&InstructionSet::all());
        options
    }
}

/// A reader that gives a few bytes at a time.
struct Trickle(Cursor<Vec<u8>>, Dice);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.pick(&[1, 2, 30, 700]).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn file(text: &[u8]) -> Input {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text).unwrap();
    Input::open(file.path()).unwrap()
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn sources(text: &[u8], dice: &mut Dice) -> [Input; 6] {
    let (first, second) = text.split_at(dice.below(text.len() + 1));
    let zstd = |part| zstd::encode_all(part, 1).unwrap();
    [
        Input::from_bytes(text.to_vec()),
        file(text),
        Input::from_reader(Cursor::new(text.to_vec())),
        Input::from_reader(Trickle(Cursor::new(text.to_vec()), Dice::new(dice.0.next_u64()))),
        file(&[gzip(first), gzip(second)].concat()),
        Input::from_bytes([zstd(first), zstd(second)].concat()),
    ]
}

/// Every event that must not vary, and how the run ended.
fn transcript(input: Input, options: &Options) -> String {
    let mut lines = String::new();
    let outcome = solve(input, options, |event| {
        if !matches!(event, Event::Progress { .. } | Event::Waiting) {
            writeln!(lines, "{event:?}").unwrap();
        }
        Ok(())
    });
    lines + &format!("{:?}", outcome.map(|summary| (summary.cases, summary.invalid)))
}

fn minutes(input: Input, options: &Options) -> Result<Vec<Option<u64>>, Error> {
    let mut minutes = Vec::new();
    solve(input, options, |event| {
        match event {
            Event::Case { value, .. } => minutes.push(value.minutes),
            Event::Invalid(_) => minutes.push(Some(0)),
            _ => {}
        }
        Ok(())
    })?;
    Ok(minutes)
}

#[test]
fn sound_text_gives_the_answers_of_its_dungeons() {
    let mut dice = Dice::new(1);
    for _ in 0..25 {
        let dungeons = dice.dungeons(30);
        let expected: Vec<_> =
            dungeons.iter().map(|dungeon| Solver::new().minutes(dungeon).unwrap()).collect();
        let text = dice.text(&dungeons, 0);
        for input in sources(&text, &mut dice) {
            assert_eq!(minutes(input, &dice.options(&Options::default())).unwrap(), expected);
        }
    }
}

#[test]
fn damaged_text_gives_the_same_events_every_way() {
    let mut dice = Dice::new(2);
    for round in 0..200 {
        let dungeons = dice.dungeons(12);
        let text = dice.text(&dungeons, round % 5);
        let mut base = Options::default();
        base.keep_going = dice.below(3) > 0;
        base.route = dice.below(5) == 0;
        base.cases = dice
            .pick(&[None, None, None, Some((3, 5)), Some((4, 5000))])
            .map(|(first, last)| first..=last);
        base.tuning.form =
            dice.pick(&[Form::Tolerant, Form::Tolerant, Form::Canonical { max_side: 60 }]);
        let expected = transcript(Input::from_bytes(text.clone()), &base);
        for (source, input) in sources(&text, &mut dice).into_iter().enumerate() {
            let options = dice.options(&base);
            assert_eq!(
                transcript(input, &options),
                expected,
                "round {round}, source {source}, {options:?}"
            );
        }
    }
}

#[test]
fn chosen_cases_are_a_slice_of_the_whole() {
    let mut dice = Dice::new(3);
    let text = "1 1 2\nSE\n\n1 1 3\nS.E\n\n1 1 3\nS#E\n\n".repeat(1000).into_bytes();
    let all = minutes(Input::from_bytes(text.clone()), &Options::default()).unwrap();
    for (first, last) in [(1, 1), (2, 3), (3000, 3000), (8, 2500), (1, 3000)] {
        let mut options = dice.options(&Options::default());
        options.cases = Some(first..=last);
        assert_eq!(minutes(file(&text), &options).unwrap(), all[first as usize - 1..last as usize]);
        options.cases = Some(first..=3001);
        assert!(matches!(
            minutes(file(&text), &options),
            Err(Error::NoSuchCase { wanted: 3001, found: 3000 })
        ));
    }
}

#[test]
fn a_list_of_cases_is_picked_from_the_whole() {
    let mut dice = Dice::new(6);
    let corridor =
        |minutes: usize| format!("1 1 {}\nS{}E\n\n", minutes + 1, ".".repeat(minutes - 1));
    let text: String = (0..3000).map(|index| corridor(index % 7 + 1)).collect();
    for last in [9..=9, 1500..=2900, 2000..=u64::MAX] {
        let mut options = dice.options(&Options::default());
        (options.earlier_cases, options.cases) = (vec![2..=2, 5..=7], Some(last.clone()));
        let numbers = [2, 5, 6, 7].into_iter().chain(last.take_while(|&number| number <= 3000));
        let expected: Vec<_> = numbers.map(|number| Some((number - 1) % 7 + 1)).collect();
        assert_eq!(minutes(file(text.as_bytes()), &options).unwrap(), expected);
    }
}

#[test]
fn a_case_after_the_end_is_found_every_way() {
    let mut dice = Dice::new(7);
    let mut base = Options::default();
    base.tuning.refuses_cases_after_end = true;
    let answers = "Escaped in 11 minute(s).\nTrapped!\n".repeat(40);
    for (rest, has_case) in [
        ("0 0 0\n1 1 2\nSE\n\n0 0 0\n", true),
        ("0 0 0\n\u{feff}1 1 2\nSE\n", true),
        (&format!("0 0 0\n{answers}Sample Input 2\n1 1 2\nSE\n"), true),
        (&format!("Sample Output\n{answers}1 1 2 SE"), true),
        (&format!("0 0 0\nSample Output\n{answers}"), false),
        ("0 0 0\n11 12 13 14 15\n0 0 0\n", false),
    ] {
        let text = "1 1 3\nS.E\n\n".repeat(9) + rest;
        for input in sources(text.as_bytes(), &mut dice) {
            match minutes(input, &dice.options(&base)) {
                Ok(minutes) => assert!(!has_case && minutes == [Some(2); 9], "{rest}"),
                Err(error) => {
                    assert!(has_case && matches!(error, Error::CasesAfterEnd(_)), "{rest}: {error}")
                }
            }
        }
    }
}

#[test]
fn shards_join_to_the_whole_or_one_refuses() {
    let (mut dice, mut refusals) = (Dice::new(4), 0);
    for round in 0..150 {
        let dungeons = dice.dungeons(round % 9);
        let text = dice.text(&dungeons, round % 3);
        let mut base = Options::default();
        base.keep_going = true;
        let whole = minutes(file(&text), &base).unwrap();
        let count = dice.pick(&[1, 2, 3, 7, 40]);
        let shard = |index| {
            base.shard = Shard::new(index, count);
            minutes(file(&text), &dice.options(&base))
        };
        match (1..=count).map(shard).collect::<Result<Vec<_>, _>>() {
            Ok(parts) => {
                assert_eq!(parts.concat(), whole, "round {round}: {}", text.escape_ascii())
            }
            Err(error) => {
                assert!(
                    round % 3 > 0 && matches!(error, Error::Unshardable(_)),
                    "round {round}: {error}"
                );
                refusals += 1;
            }
        }
    }
    assert!((1..30).contains(&refusals));
}

#[test]
fn a_damaged_archive_is_an_error_wherever_the_cases_end() {
    let mut dice = Dice::new(5);
    let cases: String = dice.dungeons(20).iter().map(Dungeon::to_string).collect();
    for ending in ["0 0 0\n".into(), format!("0 0 0\n{}", "more text ".repeat(1000))] {
        let text = cases.clone() + &ending;
        let (mut corrupt, zstd) =
            (gzip(text.as_bytes()), zstd::encode_all(text.as_bytes(), 1).unwrap());
        let cut_off = |archive: &[u8], by: usize| archive[..archive.len() - by].to_vec();
        let archives =
            [cut_off(&corrupt, 1), cut_off(&corrupt, 300), cut_off(&zstd, 1), cut_off(&zstd, 300)];
        let checksum = corrupt.len() - 6;
        corrupt[checksum] ^= 1;
        for archive in archives.into_iter().chain([corrupt]) {
            let mut options = dice.options(&Options::default());
            options.cases = dice.pick(&[None, Some(1)]).map(|case| case..=case);
            let error = minutes(Input::from_bytes(archive), &options).unwrap_err();
            assert!(error.to_string().contains("archive is corrupt or cut off"), "{error}");
        }
    }
}

#[test]
fn damage_to_a_stream_casts_doubt_on_its_answers_even_if_it_spoils_a_case() {
    let mut dice = Dice::new(8);
    let text = format!("1 1 3\nS.E\n\n{}0 0 0\n", "1 1 2\nSE\n\n".repeat(3000));
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    let stored = encoder.finish().unwrap();
    let open_cell = stored.windows(3).position(|row| row == b"S.E").unwrap() + 1;
    for cell in [b'#', b'?'] {
        let mut damaged = stored.clone();
        damaged[open_cell] = cell;
        let options = dice.options(&Options::default());
        let error = minutes(Input::from_bytes(damaged), &options).unwrap_err().to_string();
        assert!(error.contains("answers before this error may be wrong"), "{error}");
    }
}

#[test]
fn an_endless_fault_ends_at_once() {
    for (start, byte) in [("", b'7'), ("1 1 5\n", b'.'), ("", 0)] {
        let input = Input::from_reader(start.as_bytes().chain(io::repeat(byte)));
        assert!(matches!(minutes(input, &Options::default()), Err(Error::Fault(_))));
    }
}

#[test]
fn thousands_of_faults_in_a_chunk_keep_their_numbers() {
    let text = "1 1 2\nS.\n\n1 1 2\nSE\n\n".repeat(5000);
    let (mut options, mut seen) = (Options::default(), 0);
    options.keep_going = true;
    let summary = solve(Input::from_bytes(text.into()), &options, |event| {
        match event {
            Event::Case { number, .. } => assert_eq!(number, seen + 1),
            Event::Invalid(fault) => {
                assert_eq!((fault.case(), fault.place().line()), (seen + 1, Some(3 * seen + 1)))
            }
            _ => return Ok(()),
        }
        seen += 1;
        Ok(())
    });
    assert_eq!((summary.unwrap().invalid, seen), (5000, 10_000));
}
