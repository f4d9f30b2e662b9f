//! Real browsers, driven through WebDriver BiDi.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use crate::sandbox::skip;

pub(crate) const ESCAPE: &str = "\u{E00C}";
pub(crate) const PAGE_DOWN: &str = "\u{E00F}";
pub(crate) const END: &str = "\u{E010}";
pub(crate) const RIGHT: &str = "\u{E014}";
pub(crate) const DOWN: &str = "\u{E015}";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Chromium,
    Firefox,
}

pub(crate) struct Browser {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    tab: Value,
    process: Child,
}

impl Browser {
    /// It keeps its files in `profile`. If it is not installed, the test is skipped.
    pub(crate) fn start(kind: Kind, profile: &Path) -> Option<Self> {
        std::fs::create_dir_all(profile).unwrap();
        let programs: &[_] =
            if kind == Kind::Chromium { &["chromedriver"] } else { &["firefox-esr", "firefox"] };
        let spawn = |program| {
            let mut command = Command::new(program);
            match kind {
                Kind::Chromium => command.arg("--port=0"),
                Kind::Firefox => command
                    .args(["--headless", "--remote-debugging-port=0", "--profile"])
                    .arg(profile),
            };
            let (output, writer) = std::io::pipe().unwrap();
            command
                .env("HOME", profile)
                .stdin(Stdio::null())
                .stdout(writer.try_clone().unwrap())
                .stderr(writer);
            command.spawn().ok().map(|process| (process, output))
        };
        let Some((process, output)) = programs.iter().find_map(spawn) else {
            skip(
                &format!("there is no {}", programs[0]),
                &format!("RADIXEL_REQUIRE_{kind:?}").to_uppercase(),
            );
            return None;
        };
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let is_ready = |line: &String| {
            line.contains("started successfully") || line.contains("BiDi listening")
        };
        let line = lines.find(is_ready).expect("it says where it listens");
        std::thread::spawn(move || lines.count());
        let port = line.trim_end_matches('.').rsplit([' ', ':']).next().unwrap();
        let socket = tungstenite::connect(format!("ws://127.0.0.1:{port}/session")).unwrap().0;
        let mut browser = Self { socket, tab: Value::Null, process };
        // Chromium cannot sandbox itself as root, and it opens only the tests' own pages.
        let options = json!({ "args": ["--headless", "--no-sandbox", format!("--user-data-dir={}", profile.display())] });
        browser.call(
            "session.new",
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } }),
        );
        browser.tab =
            browser.call("browsingContext.create", json!({ "type": "tab" }))["context"].take();
        Some(browser)
    }

    /// Loads it afresh, in a window of that size.
    pub(crate) fn open(&mut self, address: &str, [width, height]: [u32; 2]) {
        let viewport = json!({ "width": width, "height": height });
        for url in ["about:blank", address] {
            self.call(
                "browsingContext.navigate",
                json!({ "context": self.tab, "url": url, "wait": "complete" }),
            );
            self.call(
                "browsingContext.setViewport",
                json!({ "context": self.tab, "viewport": viewport }),
            );
        }
    }

    /// What the `body` of a function returns, once the page has been drawn. It may use `report_driver.js`.
    #[track_caller]
    pub(crate) fn run(&mut self, body: &str) -> Value {
        let helpers = include_str!("report_driver.js");
        let expression = format!(
            "(async () => {{ {helpers}\nawait drawn(); {body} }})().then((result) => JSON.stringify(result ?? null))"
        );
        let target = json!({ "context": self.tab });
        let answer = self.call(
            "script.evaluate",
            json!({ "expression": expression, "target": target, "awaitPromise": true }),
        );
        answer["result"]["value"].as_str().unwrap_or_else(|| panic!("{answer}")).parse().unwrap()
    }

    pub(crate) fn press(&mut self, keys: &str) {
        let stroke =
            |key: char| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.act([json!({ "type": "key", "id": "keys", "actions": Vec::from_iter(keys.chars().flat_map(stroke)) })]);
    }

    /// Puts a finger down for each stroke, and moves them all together from start to end.
    pub(crate) fn touch(&mut self, strokes: &[[[i32; 2]; 2]]) {
        const STEPS: i32 = 10;
        self.act(strokes.iter().enumerate().map(|(finger, [from, to])| {
            let at = |step: i32| {
                let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / STEPS);
                json!({ "type": "pointerMove", "x": x, "y": y })
            };
            let mut actions = vec![at(0), json!({ "type": "pointerDown", "button": 0 })];
            actions.extend((1..=STEPS).filter(|_| from != to).map(at));
            actions.push(json!({ "type": "pointerUp", "button": 0 }));
            json!({ "type": "pointer", "id": format!("finger {finger}"), "parameters": { "pointerType": "touch" }, "actions": actions })
        }));
    }

    fn act(&mut self, sources: impl IntoIterator<Item = Value>) {
        self.run("");
        self.call(
            "input.performActions",
            json!({ "context": self.tab, "actions": Vec::from_iter(sources) }),
        );
    }

    #[track_caller]
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters).unwrap();
        let mut answer: Value = self.socket.read().unwrap().to_text().unwrap().parse().unwrap();
        assert_eq!(answer["type"], "success", "{method}: {answer}");
        answer["result"].take()
    }

    fn send(&mut self, method: &str, parameters: Value) -> tungstenite::Result<()> {
        self.socket
            .send(json!({ "id": 1, "method": method, "params": parameters }).to_string().into())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.send("browser.close", json!({})).and_then(|()| self.socket.read());
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
