//! Archives that split: how they are written, sharded, joined, cut and damaged.

use std::io::{Read, Write};

use dungeon_engine::internal::{Archive, Packer};
use dungeon_engine::{Error, Event, Input, Options, Shard, solve};
use zeekstd::SeekTable;

/// Corridors of many lengths, and the line that ends a file.
fn text(cases: usize) -> Vec<u8> {
    let corridor = |n: usize| format!("1 1 {}\nS{}E\n\n", n % 97 + 2, ".".repeat(n % 97));
    ((0..cases).map(corridor).collect::<String>() + "0 0 0\n").into()
}

/// Each part as a frame with a checksum, and then the seek table.
fn frames_and_table<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor.include_checksum(true).unwrap();
    let (mut pieces, mut table, mut last) = (Vec::new(), SeekTable::new(), Vec::new());
    for part in parts {
        let frame = compressor.compress(part).unwrap();
        table.log_frame(frame.len() as u32, part.len() as u32).unwrap();
        pieces.push(frame);
    }
    table.into_serializer().read_to_end(&mut last).unwrap();
    pieces.push(last);
    pieces
}

fn seekable(text: &[u8], frame_bytes: usize) -> Vec<u8> {
    frames_and_table(text.chunks(frame_bytes)).concat()
}

/// A line for each answer and warning, and how the run ended.
fn run(bytes: &[u8], shard: Option<Shard>, threads: usize) -> (Vec<String>, Result<(), Error>) {
    let (mut options, mut lines) = (Options::default(), Vec::new());
    (options.shard, options.threads) = (shard, threads);
    options.tuning.counts_earlier_shards = true;
    let outcome = solve(Input::from_bytes(bytes.into()), &options, |event| {
        if !matches!(event, Event::Progress { .. } | Event::Waiting) {
            lines.push(format!("{event:?}"));
        }
        Ok(())
    });
    (lines, outcome.map(drop))
}

fn whole(bytes: &[u8]) -> Vec<String> {
    let (lines, outcome) = run(bytes, None, 2);
    outcome.map(|()| lines).unwrap()
}

fn joined_shards(bytes: &[u8], count: u64) -> Result<Vec<String>, Error> {
    let shard = |index| {
        let (lines, outcome) = run(bytes, Shard::new(index, count), 1 + index as usize % 2);
        outcome.map(|()| lines)
    };
    Ok((1..=count).map(shard).collect::<Result<Vec<_>, _>>()?.concat())
}

#[track_caller]
fn assert_names_a_place(error: &Error) {
    let message = error.to_string();
    assert!(message.contains("zstd archive is corrupt") && message.contains("byte "), "{message}");
}

#[test]
fn an_archive_depends_only_on_its_text_and_any_decoder_reads_it() {
    let text = text(40_000);
    let pack = |name: &str, text: &[u8], threads, step| {
        let archive = Archive::named_by(name.as_ref()).unwrap().unwrap();
        let mut packer = Packer::new(archive, Vec::new(), threads);
        text.chunks(step).for_each(|part| packer.write_all(part).unwrap());
        packer.finish().unwrap()
    };
    for text in [&text[..0], &text[..1 << 20], &text] {
        let [zstd, gzip] = ["x.zst", "x.gz"].map(|name| pack(name, text, 1, usize::MAX));
        assert!(pack("x.zst", text, 3, 999) == zstd && pack("x.gz", text, 3, 999) == gzip);
        assert!(zstd::decode_all(&*zstd).unwrap() == text);
        // This decoder stops after one member, as some programs do.
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(&*gzip).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == text);
    }
    assert!(joined_shards(&pack("x.zst", &text, 2, 999), 3).unwrap() == whole(&text));
}

#[test]
fn shards_keep_their_case_numbers_wherever_the_frames_end() {
    let text = text(30);
    for frame_bytes in [1, 7, 64, 10_000] {
        for count in [1, 2, 5, 50] {
            assert_eq!(joined_shards(&seekable(&text, frame_bytes), count).unwrap(), whole(&text));
        }
    }
}

#[test]
fn a_shard_reads_only_its_part() {
    let text = text(60_000);
    let mut archive = seekable(&text, 20_000);
    let (middle, mut options) = (archive.len() / 2, Options::default());
    archive[middle..][..9].fill(0x55);
    let mut is_sound = |index| {
        options.shard = Shard::new(index, 9);
        solve(Input::from_bytes(archive.clone()), &options, |_| Ok(())).is_ok()
    };
    assert_eq!([1, 5, 9].map(&mut is_sound), [true, false, true]);
}

#[test]
fn picking_cases_reads_no_further_than_the_last() {
    let mut archive = seekable(&text(60_000), 20_000);
    let middle = archive.len() / 2;
    archive[middle..][..9].fill(0x55);
    let pick = |case| {
        let mut options = Options::default();
        options.cases = Some(case..=case);
        dungeon_engine::answers(Input::from_bytes(archive.clone()), &options)
    };
    assert_eq!(pick(7).unwrap()[0].minutes, Some(7));
    assert_names_a_place(&pick(59_000).unwrap_err());
}

#[test]
fn damage_anywhere_is_named_or_harmless() {
    let text = text(12);
    let (archive, answers, mut harmless) = (seekable(&text, 50), whole(&text), 0);
    // Without its first four bytes it is no archive, but binary data.
    for at in 4..archive.len() {
        for bits in [0x01, 0xff] {
            let mut damaged = archive.clone();
            damaged[at] ^= bits;
            let (lines, outcome) = run(&damaged, None, 1 + at % 2);
            match outcome {
                Ok(()) => harmless += 1,
                Err(ref error) => assert_names_a_place(error),
            }
            assert!(answers.starts_with(&lines) && (outcome.is_err() || lines == answers), "{at}");
            if let Ok(lines) = joined_shards(&damaged, 3) {
                assert!(outcome.is_ok() && lines == answers, "{at}");
            }
        }
    }
    // Headers have a few bits that mean nothing.
    assert!(harmless < archive.len() / 10, "{harmless}");
}

#[test]
fn a_cut_is_named_unless_it_is_between_frames() {
    let text = text(12);
    // The first frame ends between two cases, and the second inside one.
    let ends = [21, 70, text.len()];
    let pieces = frames_and_table([&text[..21], &text[21..70], &text[70..]]);
    let archive = pieces.concat();
    for len in 4..archive.len() {
        let cut = run(&archive[..len], None, 2);
        match (0..3).find(|&last| pieces[..=last].concat().len() == len) {
            Some(last) => {
                assert_eq!(format!("{cut:?}"), format!("{:?}", run(&text[..ends[last]], None, 2)));
            }
            None => assert_names_a_place(&cut.1.unwrap_err()),
        }
    }
}

#[test]
fn joined_archives_are_read_whole_but_not_split() {
    let text = text(30);
    let (first, second) = text.split_at(300);
    let plain = |part| zstd::encode_all(part, 1).unwrap();
    for parts in [
        [seekable(first, 99), seekable(second, 99)],
        [plain(first), seekable(second, 99)],
        [seekable(first, 99), plain(second)],
        [seekable(&text, 99), seekable(b"", 99)],
    ] {
        assert_eq!(whole(&parts.concat()), whole(&text));
        let refusal = joined_shards(&parts.concat(), 2).unwrap_err().to_string();
        assert!(refusal.contains("dungeon fmt FILE -o NEW.in.zst"), "{refusal}");
    }
}

/// As zstd's own seekable writer does it: the frames have no checksums, and the table has those
/// of `claimed`.
fn with_table_checksums(text: &[u8], claimed: &[u8]) -> Vec<u8> {
    let (mut archive, mut table) = (Vec::new(), Vec::new());
    for (part, claimed) in text.chunks(99).zip(claimed.chunks(99)).chain([(&[][..], &[][..])]) {
        let frame = zstd::encode_all(part, 1).unwrap();
        let checksum = twox_hash::XxHash64::oneshot(0, claimed) as u32;
        table.extend([frame.len() as u32, part.len() as u32, checksum].map(u32::to_le_bytes));
        archive.extend(frame);
    }
    let [count, len] = [table.len() / 3, 4 * table.len() + 9].map(|it| (it as u32).to_le_bytes());
    let [magic, footer_magic] = [0x184D_2A5E, 0x8F92_EAB1].map(u32::to_le_bytes);
    [&archive, &magic[..], &len, table.as_flattened(), &count, &[0x80], &footer_magic].concat()
}

#[test]
fn checksums_in_the_seek_table_are_verified_in_files_streams_and_joined_archives() {
    let text = text(30);
    let mut damaged = text.clone();
    damaged[text.iter().rposition(|&byte| byte == b'.').unwrap()] = b'#';
    for (stored, is_sound) in [(&text, true), (&damaged, false)] {
        let alone = with_table_checksums(stored, &text);
        let joined = [zstd::encode_all(&b"\n"[..], 1).unwrap(), alone.clone()].concat();
        let stream = Input::from_reader(std::io::Cursor::new(alone.clone()));
        for input in [Input::from_bytes(alone), Input::from_bytes(joined), stream] {
            match solve(input, &Options::default(), |_| Ok(())) {
                Ok(summary) => assert!(is_sound && summary.cases == 30),
                Err(error) => {
                    assert!(!is_sound && error.to_string().contains("checksum"), "{error}")
                }
            }
        }
    }
}
