//! Headless Chromium, driven over its DevTools pipe with real key presses and clicks.
#![allow(dead_code)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

/// One tab. Any error on its console fails the test.
pub struct Browser {
    process: Child,
    requests: ChildStdin,
    messages: Receiver<Value>,
    /// Events that have come since they were last waited for.
    events: Vec<Value>,
    session: Option<String>,
    last_id: u64,
    profile: tempfile::TempDir,
}

fn executable() -> String {
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|output| output.status.success());
    let found = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find(runs).map(str::to_owned);
    std::env::var("CHROMIUM")
        .ok()
        .or_else(found)
        .expect("these tests need `chromium` on PATH, or its path in $CHROMIUM")
}

impl Browser {
    /// Opens a file in a new browser, and waits until it is drawn.
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let flags = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update --disable-dev-shm-usage --hide-scrollbars";
        // Chromium reads requests from descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#, "sh", &executable()])
            .args(flags.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(profile.path().join("stderr")).unwrap())
            .spawn()
            .unwrap();
        let (requests, answers) = (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            answers
                .split(0)
                .map_while(Result::ok)
                .try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Self { process, requests, messages, events: Vec::new(), session: None, last_id: 0, profile };

        let downloads = browser.profile.path().join("downloads");
        let behaviour = json!({ "behavior": "allow", "downloadPath": downloads, "eventsEnabled": true });
        browser.call("Browser.setDownloadBehavior", behaviour);
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab, "flatten": true }));
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1440, 1000, false);
        browser.visit(page);
        browser
    }

    /// Goes to another file.
    pub fn visit(&mut self, page: &Path) {
        self.events.clear();
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        self.event(|event| event["method"] == "Page.loadEventFired");
        self.settle();
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|cause| {
            panic!("Chromium: {cause}\n{}", std::fs::read_to_string(self.profile.path().join("stderr")).unwrap())
        });
        let failed = message["method"] == "Runtime.exceptionThrown" || message["params"]["entry"]["level"] == "error";
        assert!(!failed && message["error"].is_null(), "{message:#}");
        message
    }

    fn event(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.events.iter().position(&wanted) {
                return self.events.remove(index);
            }
            let message = self.receive();
            self.events.push(message);
        }
    }

    /// Sends a DevTools command and returns its result.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        let mut request = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = json!(session);
        }
        // If Chromium has died, the wait below says why.
        self.requests.write_all(format!("{request}\0").as_bytes()).ok();
        self.event(|message| message["id"] == id)["result"].take()
    }

    /// The value of a JavaScript expression, awaited. In it, `$(css)` is one element and `$$(css)` an array of them.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true, "includeCommandLineAPI": true });
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{expression}\n{answer:#}");
        answer["result"]["value"].take()
    }

    /// The text of the first element that a selector finds, as a reader sees it.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.eval(&format!("$({}).innerText", json!(selector))).as_str().unwrap().to_owned()
    }

    /// Waits for two frames to be drawn.
    pub fn settle(&mut self) {
        self.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    /// Presses keys, named as in `KeyboardEvent.key` and parted by spaces.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (text, code) = match key {
                "Enter" => ("\r", 13),
                "Tab" => ("", 9),
                "Escape" => ("", 27),
                _ => (if key.len() == 1 { key } else { "" }, 0),
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code }),
                );
            }
        }
        self.settle();
    }

    /// Scrolls an element into view, and sends mouse events at shares of its width.
    #[track_caller]
    pub fn mouse(&mut self, selector: &str, events: &[(&str, f64)]) {
        let element = format!("$({})", json!(selector));
        let place = self.eval(&format!(
            "{element}.scrollIntoView({{ block: 'nearest' }}), {element}.getBoundingClientRect().toJSON()"
        ));
        let [left, top, width, height] = ["x", "y", "width", "height"].map(|name| place[name].as_f64().unwrap());
        for (kind, across) in events {
            let (x, y) = (left + across * width, top + height / 2.0);
            let event =
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "deltaX": 0, "deltaY": -300 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    /// Clicks the middle of an element.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.mouse(selector, &[("mousePressed", 0.5), ("mouseReleased", 0.5)]);
    }

    /// Waits for the file that the page has begun to save, and moves it to `destination`.
    pub fn download(&mut self, destination: &Path) {
        self.event(|event| event["method"] == "Browser.downloadProgress" && event["params"]["state"] == "completed");
        let saved = std::fs::read_dir(self.profile.path().join("downloads")).unwrap().next().unwrap().unwrap().path();
        std::fs::copy(&saved, destination).unwrap();
        std::fs::remove_file(saved).unwrap();
    }

    /// Sets the window's size and the system's theme.
    pub fn resize(&mut self, width: u32, height: u32, dark: bool) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        let scheme = json!({ "name": "prefers-color-scheme", "value": if dark { "dark" } else { "light" } });
        self.call("Emulation.setEmulatedMedia", json!({ "features": [scheme] }));
        self.settle();
    }

    /// The window as a PNG file. With $SCREENSHOTS set to a folder, it is also saved there under `name`.
    pub fn screenshot(&mut self, name: &str) -> Vec<u8> {
        let png =
            BASE64_STANDARD.decode(self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap()).unwrap();
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            std::fs::write(Path::new(&folder).join(format!("{name}.png")), &png).unwrap();
        }
        png
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, it also ends its helper processes and lets go of its profile.
        if self.requests.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0").is_ok() {
            while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        }
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
