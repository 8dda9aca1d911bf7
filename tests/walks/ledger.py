"""What the site has told members is done, to be held against what it has stored."""

from collections import Counter

from django.db.models import Exists, OuterRef
from django.utils import timezone

from chat.models import Message, Preference
from matching.models.matches import Answer, Match, Side
from matching.models.tastes import Rating
from members.addresses import hash_address
from members.blocks import blocked_between
from members.models import Block, Member
from safety.models import Report
from tests.walks.tab import route


def claims(url, fields):
    """What a form that went through says is now so about its sender, in the keys of `stored`."""
    found, typed = route(url), {name: values[0] for name, values in fields.items() if values}
    match = found.kwargs.get("public_id")
    match found.url_name:
        case "answer":
            return {("answer", match): typed["answer"]}
        case "unmatch":
            return {("left", match): 1}
        case "block":
            return {("left", match): 1, ("blocked", match): 1}
        case "report":
            return {("report", typed["note"]): 1} | ({("blocked", match): 1} if "block" in typed else {})
        case "pause" | "resume":
            return {"paused": found.url_name == "pause"}
        case "profile":
            return {"name": typed["display_name"]}
        case "rate":
            return {("rating", typed["card"]): int(typed["value"])}
        case "chat-settings":
            return {"read marks": "read_marks" in typed}
        case "never-match":
            return {("listed", hash_address(typed["text"])): int("remove" not in typed)}
    return {}


class Ledger:
    def __init__(self):
        self.told = {}  # by member id, and then as `stored` has it
        self.partners = {}  # the address hash behind each side, which outlasts an erasure
        self.apart = {}  # pairs of address hashes, and when one blocked the other
        self.counts = Counter()

    def acknowledge(self, member, facts):
        self.told.setdefault(member.pk, {}).update(facts)
        for key in facts:
            self.counts[key if isinstance(key, str) else key[0]] += 1
            if key[0] == "blocked":
                pair = frozenset([member.address_hash, self.partners[member.pk][key[1]]])
                self.apart.setdefault(pair, timezone.now())

    def forget(self, member, kind):
        told = self.told.get(member.pk, {})
        self.told[member.pk] = {key: value for key, value in told.items() if kind not in (key, key[0])}

    def note_matches(self):
        for side in Side.objects.exclude(partner=None).select_related("match__round", "member", "partner"):
            self.partners.setdefault(side.member_id, {})[side.match.public_id] = side.partner.address_hash
            since = self.apart.get(frozenset([side.member.address_hash, side.partner.address_hash]))
            assert not since or side.match.round.started_at < since, "a blocked pair was matched again"

    def stored(self, member):
        facts = Counter({"name": member.display_name, "paused": bool(member.paused)})
        facts["read marks"] = not Preference.objects.filter(member=member, read_marks=False).exists()
        blocks = set(member.blocks.values_list("kind", "address_hash"))
        for match, answer, left_at in member.sides.values_list("match__public_id", "answer", "left_at"):
            facts["answer", match], facts["left", match] = answer, int(left_at is not None)
            facts["blocked", match] = int((Block.Kind.BLOCKED, self.partners[member.pk][match]) in blocks)
        for card, value in Rating.objects.filter(member=member).values_list("card__public_id", "value"):
            facts["rating", str(card)] = value
        facts.update(("listed", address) for kind, address in blocks if kind == Block.Kind.LISTED)
        # Counted, so that one stored twice is as wrong as one lost.
        facts.update(
            ("report", n) for n in Report.objects.filter(reporter=member).values_list("note", flat=True)
        )
        facts.update(
            ("message", t) for t in Message.objects.filter(sender=member).values_list("text", flat=True)
        )
        return facts

    def check(self, **which):
        for member in Member.objects.filter(pk__in=self.told, **which):
            stored, told = self.stored(member), self.told[member.pk]
            assert {key: stored[key] for key in told} == told, member.email
        waiting = Match.objects.filter(mutual_at=None, ended_at=None, deadline__gt=timezone.now())
        yeses = Side.objects.filter(match__in=waiting, answer=Answer.YES, left_at=None)
        returned = yeses.filter(match=OuterRef("match"), member=OuterRef("partner"))
        for side in yeses.filter(Exists(returned)).select_related("member", "partner"):
            held_up = not (side.member.in_good_standing and side.partner.in_good_standing)
            assert held_up or blocked_between(side.member, side.partner), "two yeses opened no chat"
