from members.models.blocks import Ban, Block
from members.models.communities import Community, Domain, Pool
from members.models.member import Gender, Member
from members.models.sessions import Session
from members.models.sign_on import Identity, SignOn

__all__ = ["Ban", "Block", "Community", "Domain", "Gender", "Identity", "Member", "Pool", "Session", "SignOn"]
