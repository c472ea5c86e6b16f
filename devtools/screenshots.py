"""Take the manual's pictures from the real app: `python -m devtools.screenshots`."""

from tempfile import TemporaryDirectory
from urllib.parse import quote

from .running import ROOT, chromium, serving

IMAGES = ROOT / "docs" / "images"


def main() -> None:
    # An empty home keeps your own uploads and results out of the pictures.
    with TemporaryDirectory() as home, chromium() as browser, serving(environment={"TOKENLOUPE_HOME": home}) as app:
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(180_000)

        def take(name: str, down_to: str) -> None:
            last = page.locator(f"{down_to} >> visible=true").first
            last.wait_for()
            page.mouse.move(0, 0)
            page.wait_for_timeout(1000)
            height = last.evaluate("part => Math.ceil(part.getBoundingClientRect().bottom + scrollY) + 6")
            page.screenshot(path=IMAGES / name, full_page=True, clip={"x": 0, "y": 0, "width": 1200, "height": height})

        page.goto(app.url)
        page.wait_for_selector("[data-chart][aria-busy=false]")
        take("playground.png", ".playground .legend")

        page.get_by_role("button", name="Chat", exact=True).click()
        page.get_by_role("button", name="Tools", exact=True).click()
        page.get_by_text("Tokens saved without each tool").nth(1).wait_for()
        take("request.png", ".playground .legend")

        page.emulate_media(color_scheme="dark")
        page.goto(
            f"{app.url}/?t=gpt2&t=t5&t=bert-base-uncased&whitespace=1#text={quote('Unhappily,  the café said 你好 🦜')}"
        )
        page.wait_for_function("document.querySelectorAll('[data-count]').length === 3")
        page.locator('[data-pane="gpt2"] [data-segment]').nth(2).click()
        page.get_by_text("No other neighbours can merge").wait_for()
        take("inspector.png", "#inspector")
        page.emulate_media(color_scheme="light")

        mix = "c=flores/tha_Thai&c=flores/eng_Latn&weights=70,30"
        page.goto(f"{app.url}/?tab=leaderboard&{mix}&t=Gemini+3&t=DeepSeek-V3&t=Qwen3.5")
        page.wait_for_selector('[data-plot="tokens"] svg')
        take("leaderboard.png", "#leaderboard")

        page.goto(f"{app.url}/?tab=data")
        page.get_by_role("button", name="Try an example").click()
        page.wait_for_selector(".records li")
        take("data.png", '[data-part="findings"] > :first-child')

        page.goto(f"{app.url}/?tab=vocabulary")
        page.get_by_label("Search entries").fill("token")
        page.wait_for_selector('#entries :text("tokenizer")')
        take("vocabulary.png", "#entries")

        page.goto(f"{app.url}/?tab=train")
        page.wait_for_selector(".train .tag")
        page.get_by_role("button", name="Extend", exact=True).click()
        page.wait_for_selector("#trained td")
        page.add_style_tag(content='[data-part="exampleCard"] { display: none !important }')  # It quotes cc100.
        take("train.png", "#trained .columns")


if __name__ == "__main__":
    main()
