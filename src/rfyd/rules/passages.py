"""A passage of the story, which moves of many kinds can write."""

from rfyd.engine import Card, TextEvent


class StoryTold(TextEvent, frozen=True, tag="story-told"):
    def card(self) -> Card:
        return Card("story", prose=self.text)
