//! `--report`, in Chromium and Firefox.

use std::fs;

use image::codecs::webp::WebPEncoder;
use image::{ImageEncoder, Rgb, RgbImage};
use serde_json::json;

use crate::browser::{Browser, DOWN, END, ESCAPE, Kind, PAGE_DOWN, RIGHT};
use crate::pictures::{dotted, png};
use crate::sandbox::Sandbox;

const DESKTOP: [u32; 2] = [1200, 800];
const LONG_NAME: &str = "components/navigation/sidebar-with-every-section-expanded-1280x800";

/// Each check is given a browser, and the address of a report that has been moved away from its pictures.
fn check_in(kind: Kind) {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(kind, &sandbox.path("profile")) else { return };
    let report = |write: fn(&Sandbox), status| {
        write(&sandbox);
        sandbox.diff("old new --report report", status);
        _ = fs::remove_dir_all(sandbox.path("moved"));
        fs::rename(sandbox.path("report"), sandbox.path("moved")).unwrap();
        ["old", "new"]
            .into_iter()
            .for_each(|folder| fs::remove_dir_all(sandbox.path(folder)).unwrap());
        format!("file://{}", sandbox.path("moved/index.html").display())
    };
    let page = report(write_every_status, 2);
    it_lists_filters_shows_and_zooms(&mut browser, &page);
    the_search_box_and_the_address_agree_with_the_list(&mut browser, &page);
    let page = report(write_tall_pages, 1);
    keys_step_through_the_changes_and_pan(&mut browser, &page);
    a_phone_shows_the_picture(&mut browser, &page, kind);
    many_pairs_make_only_a_screenful_of_rows(&mut browser, &report(write_many, 1));
    #[cfg(target_os = "linux")]
    awkward_names_stay_text(&mut browser, &report(write_awkward_names, 1));
}

#[test]
fn the_page_works_in_chromium() {
    check_in(Kind::Chromium);
}

#[test]
fn the_page_works_in_firefox() {
    check_in(Kind::Firefox);
}

fn write_every_status(sandbox: &Sandbox) {
    sandbox.write_trees();
    sandbox.write("old/zz.png", dotted(5, 3, 0));
    sandbox.write("new/zz.png", "damaged");
    sandbox.write("old/net+pbm 1%.pgm", b"P5 2 1 255\nab");
    sandbox.write("new/net+pbm 1%.pgm", b"P5 2 1 255\naz");
    let (mut turned, orientation_6) =
        (Vec::new(), b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0");
    let mut encoder = WebPEncoder::new_lossless(&mut turned);
    encoder.set_exif_metadata(orientation_6.to_vec()).unwrap();
    encoder.write_image(&[9; 7 * 2 * 3], 7, 2, image::ExtendedColorType::Rgb8).unwrap();
    sandbox.write("new/turned.webp", turned);
}

fn it_lists_filters_shows_and_zooms(browser: &mut Browser, page: &str) {
    browser.open(page, DESKTOP);
    let both = "baseline 8x6,test 8x6";
    let listed = [
        ("zz.png", "baseline 5x3"),
        ("wider.png", "baseline 8x6,test 9x6"),
        ("worst.png", both),
        ("net+pbm 1%.pgm", "baseline 2x1,test 2x1"),
        ("deep/er/slight.png", both),
        ("gone.png", "baseline 8x6"),
        ("added/fresh.png", "test 8x6"),
        ("turned.webp", "test 2x7"),
        ("same.png", ""),
    ];
    assert_eq!(
        browser.run("return [text('verdict'), names()]"),
        json!(["Failed", listed.map(|pair| pair.0)])
    );
    for pair in listed {
        assert_eq!(browser.run("return [text('name'), await pictures()]"), json!(pair));
        browser.press(DOWN);
    }
    let idle = "Side by side,Slider,Blink,Highlight,−,+,Fit,Actual size,Go to change,Marks";
    assert_eq!(browser.run("return disabled()"), idle);

    let filtered =
        browser.run("click('#filters [data-status=different]'); return [names(), disabled()]");
    assert_eq!(filtered, json!([["worst.png", "net+pbm 1%.pgm", "deep/er/slight.png"], "Fit"]));
    for (key, view, shown) in [
        ("2", "slider", both),
        ("3", "blink", both),
        ("4", "highlight", "highlight 8x6"),
        ("1", "side", both),
    ] {
        browser.press(key);
        let seen = browser.run("return [one('stage').dataset.view, await pictures(), one('test').getAnimations().length]");
        assert_eq!(seen, json!([view, shown, u8::from(view == "blink")]));
    }
    browser.press(&format!("2{RIGHT}"));
    assert_eq!(
        browser.run("return getComputedStyle(one('test')).clipPath"),
        "inset(0px 0px 0px 55%)"
    );
    for (key, width) in [("a", 8), ("+", 16), ("+", 32), ("-", 16)] {
        browser.press(key);
        assert_eq!(browser.run("return box('#test img').width"), width);
    }
}

fn the_search_box_and_the_address_agree_with_the_list(browser: &mut Browser, page: &str) {
    let state = "return [one('search').value, names().length, text('name')]";
    browser.open(page, DESKTOP);
    browser.press("/SLIGHT");
    assert_eq!(browser.run(state), json!(["SLIGHT", 1, "deep/er/slight.png"]));
    browser.press(ESCAPE);
    assert_eq!(browser.run(state), json!(["", 9, "deep/er/slight.png"]));
    browser.press("/worst");
    browser.run("location.hash = 'gone.png'; await soon(() => text('name') === 'gone.png')");
    assert_eq!(browser.run(state), json!(["", 9, "gone.png"]));

    for (typed, name) in [
        ("deep/er/slight.png", "deep/er/slight.png"),
        ("added%2Ffresh.png", "added/fresh.png"),
        ("net+pbm%201%.pgm", "net+pbm 1%.pgm"),
    ] {
        browser.open(&format!("{page}#{typed}"), DESKTOP);
        assert_eq!(browser.run("return text('name')"), name);
    }
    browser.open(&format!("{page}#nowhere.png"), DESKTOP);
    let seen = browser
        .run("return [await pictures(), one('nothing').checkVisibility() && text('nothing')]");
    assert_eq!(seen, json!(["", "This report has no pair named “nowhere.png”."]));
}

fn write_tall_pages(sandbox: &Sandbox) {
    let before = RgbImage::from_fn(640, 4000, |_, y| Rgb([200, y as u8, (y >> 8) as u8]));
    let mut after = before.clone();
    for place in [(500, 150), (350, 1550), (600, 3850)] {
        after[place] = Rgb([0; 3]);
    }
    for (folder, picture) in [("old", before), ("new", after)] {
        let bytes = png(picture);
        for end in ["dark", "light"] {
            sandbox.write(format!("{folder}/{LONG_NAME}-{end}.png"), &bytes);
        }
    }
}

fn keys_step_through_the_changes_and_pan(browser: &mut Browser, page: &str) {
    browser.open(page, DESKTOP);
    let ends_show = "return all('.name bdi').map((end) => end.getBoundingClientRect().right <= box('#list').right)";
    assert_eq!(browser.run(ends_show), json!([true, true]));
    for (key, marks) in
        [("2", json!([3, 3])), ("3", json!([3, 3])), ("4", json!([3])), ("1", json!([3, 3]))]
    {
        browser.press(key);
        assert_eq!(browser.run("return marks()"), marks);
    }
    for number in [1, 2, 3, 1] {
        browser.press("c");
        let seen = browser.run("return [text('change'), text('zoom'), marks(), marks('.current')]");
        assert_eq!(seen, json!([format!("Change {number} of 3"), "400%", [1, 1], [1, 1]]));
    }
    let corner = |browser: &mut Browser| {
        ["left", "top"]
            .map(|side| browser.run(&format!("return box('#test img').{side}")).as_f64().unwrap())
    };
    let [left, top] = corner(browser);
    browser.press(&format!("{DOWN}{RIGHT}"));
    assert_eq!(corner(browser), [left - 80.0, top - 80.0]);
    browser.press(PAGE_DOWN);
    assert!(corner(browser)[1] < top - 400.0);
    browser.press(END);
    assert_eq!(browser.run("return [Math.round(box('#test').bottom - box('#test img').bottom), text('name').endsWith('dark.png')]"), json!([12, true]));
    browser.press("j");
    assert_eq!(browser.run("return text('name').endsWith('light.png')"), true);
}

fn a_phone_shows_the_picture(browser: &mut Browser, page: &str, kind: Kind) {
    browser.open(page, [844, 390]);
    assert_eq!(
        browser.run("return box('#stage').height >= 270 && box('#stage').bottom <= 390"),
        true
    );

    browser.open(page, [390, 720]);
    let y = browser.run("return Math.round(box('#row-1').top + 20)").as_i64().unwrap() as i32;
    browser.touch(&[[[100, y]; 2]]);
    let is_shown = "return soon(() => text('name').endsWith('light.png') && box('#stage').top >= 0 && box('#stage').bottom <= 721)";
    assert_eq!(browser.run(is_shown), true);
    let place = "return [box('#baseline img').top - box('#baseline').top, box('#baseline img').height].map(Math.round)";
    let before = browser.run(place);
    browser.touch(&[[[100, 430], [100, 400]], [[100, 470], [100, 500]]]);
    let growth = browser.run(place)[1].as_f64().unwrap() / before[1].as_f64().unwrap();
    assert!((1.8..2.6).contains(&growth), "a pinch zoomed by {growth}");
    browser.run("click('[data-key=\"0\"]'); window.scrolled = scrollY");
    browser.touch(&[[[100, 400], [100, 600]]]);
    assert_eq!(browser.run(place), before);
    // Firefox's made-up touches do not scroll.
    if kind == Kind::Chromium {
        assert_eq!(browser.run("return soon(() => scrollY < scrolled)"), true);
    }
}

fn write_many(sandbox: &Sandbox) {
    let sides = [dotted(4, 4, 0), dotted(4, 4, 1)];
    for i in 0..600 {
        sandbox.write(format!("old/{i:04}.png"), &sides[0]);
        sandbox.write(format!("new/{i:04}.png"), &sides[usize::from(i % 50 == 7)]);
    }
}

fn many_pairs_make_only_a_screenful_of_rows(browser: &mut Browser, page: &str) {
    browser.open(page, DESKTOP);
    assert_eq!(browser.run("return text('name')"), "0007.png");
    browser.press(END);
    let seen =
        browser.run("return [text('name'), names().includes('0599.png'), all('*').length < 400]");
    assert_eq!(seen, json!(["0599.png", true, true]));
}

#[cfg(target_os = "linux")]
fn awkward_names() -> Vec<(&'static std::ffi::OsStr, &'static str)> {
    let (mut names, closing) =
        (crate::pictures::awkward_names(), "</script><img src=x onerror=document.title='run'>.png");
    names.insert(1, (closing.as_ref(), closing));
    names
}

#[cfg(target_os = "linux")]
fn write_awkward_names(sandbox: &Sandbox) {
    for (name, _) in awkward_names() {
        sandbox.write(std::path::Path::new("old").join(name), dotted(2, 2, 0));
        sandbox.write(std::path::Path::new("new").join(name), dotted(2, 2, 1));
    }
}

#[cfg(target_os = "linux")]
fn awkward_names_stay_text(browser: &mut Browser, page: &str) {
    browser.open(page, DESKTOP);
    for (_, shown) in awkward_names() {
        let seen = browser.run("return [text('name'), await pictures(), document.title]");
        assert_eq!(seen, json!([shown, "baseline 2x2,test 2x2", "Failed: new against old"]));
        browser.press("j");
    }
}

#[test]
fn a_report_replaces_only_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    sandbox.write("report/notes.txt", "mine");
    sandbox.diff("old new --report report --update --prune", 0);
    // The report shows the baselines as they were before the update.
    assert_eq!(sandbox.read("report/radixel-pictures/5-baseline.png"), dotted(8, 6, 0));
    sandbox.diff("old new --report report", 0);
    assert_eq!(sandbox.list("report"), ["index.html", "notes.txt", "radixel-pictures"]);
    assert!(sandbox.list("report/radixel-pictures").is_empty());
    sandbox.write("site/index.html", "mine");
    sandbox.fails("diff old new --report site", &["site/index.html", "not a report"]);
}
