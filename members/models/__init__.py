from members.models.blocks import Ban, Block
from members.models.communities import Community, Domain, Pool
from members.models.member import Gender, Member
from members.models.sessions import Session

__all__ = ["Ban", "Block", "Community", "Domain", "Gender", "Member", "Pool", "Session"]
