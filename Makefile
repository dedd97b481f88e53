.PHONY: demo test lint bench

# Assembles the sample animation from its three flawed renders.
demo:
	@.ci/setup build
	cargo build --release --locked
	@mkdir -p target/demo
	target/release/tweenpick assemble sample_videos/source.mp4 sample_videos/renders/*.mp4 \
		--overwrite -o target/demo/best.mp4 --report target/demo/best.html
	@echo 'Watch target/demo/best.mp4, and open target/demo/best.html to see each pick.'

test:
	@.ci/setup test
	cargo test --locked

lint:
	@.ci/setup lint
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib
	shellcheck .ci/run .ci/setup examples/*.sh
	cd benches && ../target/venv/bin/ruff check && ../target/venv/bin/ruff format --check
	cd benches && ../target/venv/bin/mypy
	cd tests/browser && npm ci --no-audit --no-fund && npm run check

# Prints the table in docs/performance.md. `benches/compare.py --help` lists what ARGS may hold.
bench:
	@.ci/setup bench
	cargo build --release --locked --bins --example best_of
	target/venv/bin/python benches/compare.py $(ARGS)
