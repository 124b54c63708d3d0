"""Reading a page back, as a browser would."""

from html.parser import HTMLParser


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        if text.strip():
            self.texts.append(text.strip())

    def after(self, text):
        return self.texts[self.texts.index(text) + 1]

    def assert_self_contained(self):
        assert not {tag for tag, _ in self.elements} & {"script", "link", "img", "iframe"}
        assert not {name for _, own in self.elements for name in own} & {"src", "href", "onerror"}
        drawn = " ".join(str(own) for tag, own in self.elements if tag in ("path", "circle"))
        assert "nan" not in drawn
