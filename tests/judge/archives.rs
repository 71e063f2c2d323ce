//! `--tests FILE.zip`, on archives that Python's zipfile wrote.

use crate::sandbox::*;

/// `fill` is Python that adds to the archive `z`.
pub fn judge_zip(sandbox: &Sandbox, fill: &str) -> Ran {
    let script = format!(
        "import zipfile\nwith zipfile.ZipFile('t.zip', 'w', zipfile.ZIP_DEFLATED) as z:\n    {fill}"
    );
    Ran::of(sandbox.program(PYTHON).args(["-c", &script])).exits(0);
    sandbox.judge("--command 'actor -c cat' --tests t.zip")
}

const LINK: &str = "link = zipfile.ZipInfo('2.in'); link.create_system = 0; link.external_attr = 0o120777 << 16; z.writestr(link,";

/// Lists 100,001 empty files that share one body, since writing each would take seconds.
const CROWDED: &str = "z.writestr('first', '', zipfile.ZIP_STORED)
    for n in range(100000): i = zipfile.ZipInfo(str(n)); i.header_offset = i.CRC = 0; z.filelist.append(i)";

const CHAINED: &str = "z.writestr('99', '')
    for n in range(99): i = zipfile.ZipInfo(str(n)); i.external_attr = 0o120777 << 16; z.writestr(i, str(n + 1))";

#[test]
fn a_zip_is_judged_as_its_folder_and_unpacked_once() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    let files = format!(
        r"[z.writestr(n, '1\r\n') for n in ['d/1.in', 'd\\1.out', '2.out', '__MACOSX/._1.in']]; {LINK} 'd/1.in')"
    );
    judge_zip(&sandbox, &files).exits(0).says(&["d/1", "2 AC"]);
    let unpacked = sandbox.find("../cache", "/2.out").remove(0);
    let written_at = || sandbox.path(&unpacked).metadata().unwrap().modified().unwrap();
    let (before, again) = (written_at(), "--command 'actor -c cat' --tests t.zip");
    sandbox.judge(again).exits(0);
    assert_eq!(written_at(), before);
    sandbox.write(&unpacked, "damaged").judge(again).exits(0);
    judge_zip(&sandbox, "z.writestr('3.in', ''); z.writestr('3.out', '')").exits(0).says(&["1 AC"]);
    assert_eq!(sandbox.names("."), ["t.zip"]);
}

#[test]
fn names_in_an_old_code_page_are_no_duplicates() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    judge_zip(&sandbox, "z.writestr('QQQQ/1.in', '1'); z.writestr('QQQQ/1.out', '1')").exits(0);
    let mut zip = std::fs::read(sandbox.path("t.zip")).unwrap();
    while let Some(at) = zip.windows(4).position(|bytes| bytes == b"QQQQ") {
        zip[at..at + 4].copy_from_slice(b"\xe2\xa5\xe1\xe2");
    }
    sandbox.write("t.zip", zip).judge("--command 'actor -c cat' --tests t.zip").exits(0);
}

#[test]
fn a_bad_zip_is_refused_with_the_reason() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    for (fill, reason) in [
        ("z.writestr('a/../../1.in', '')", "outside"),
        (r"z.writestr('..\\1.in', '')", "outside"),
        ("import os; z.writestr(zipfile.ZipInfo(os.environ['BOX'] + '/1.in'), '')", "outside"),
        (&format!("{LINK} '../../../t.zip')"), "no file in it"),
        ("z.writestr('1.in', 'a'); z.writestr('1.in', 'b')", "two files called 1.in"),
        ("z.writestr('d/1.in', 'a'); z.writestr('d/./1.in', 'b')", "two files called"),
        (&format!("z.writestr('x', ''); {LINK} 'x'); z.writestr('2.in', '')"), "two files called"),
        ("z.writestr('1.in', ''); z.filelist[0].flag_bits |= 1", "1.in has a password"),
        ("z.writestr('1.in', ''); z.filelist[0].compress_type = 12", "not by deflate"),
        ("z.writestr('1.in', 'x'); z.filelist[0].CRC = 7", "1.in"),
        (CHAINED, "chain of 40 links"),
        (CROWDED, "limit of 100000"),
        (&CROWDED.replace("str(n)", "f'{n}/'"), "limit of 100000"),
        ("z.writestr('1.in', ''); z.filelist[0].file_size = 1 << 40", "limit of 4096 MiB"),
        ("z.writestr('1.in', 'x' * 99999); z.filelist[0].file_size = 1", "1.in"),
    ] {
        judge_zip(&sandbox, fill).exits(2).says(&["cannot unpack t.zip", reason]);
    }
    judge_zip(&sandbox, "z.writestr('2.in', ''); z.writestr('2.out', '')").exits(0);
    let mut zip = std::fs::read(sandbox.path("t.zip")).unwrap();
    let counts = zip.len() - 14;
    zip[counts..counts + 4].copy_from_slice(&[4, 0, 4, 0]);
    sandbox.write("t.zip", zip).judge("--command 'actor -c cat' --tests t.zip").exits(2);
    sandbox
        .write("t.zip", "<html>")
        .judge("--command 'actor -c cat' --tests t.zip")
        .exits(2)
        .says(&["download it again"]);
    assert!(sandbox.find("..", "/1.in").is_empty());
}
