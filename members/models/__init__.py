from members.models.blocks import Ban, Block
from members.models.communities import Community, Domain, Pool
from members.models.consents import Consent
from members.models.member import Gender, Member
from members.models.moves import MailboxLink, Move
from members.models.sessions import Session
from members.models.sign_on import Identity, SignOn

__all__ = [
    "Ban",
    "Block",
    "Community",
    "Consent",
    "Domain",
    "Gender",
    "Identity",
    "MailboxLink",
    "Member",
    "Move",
    "Pool",
    "Session",
    "SignOn",
]
