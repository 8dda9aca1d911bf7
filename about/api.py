from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from about.choices import LANGUAGES, LookingFor
from about.editing import MOST_INTERESTS, MOST_LANGUAGES, MOST_PROMPTS, said_by, topics_for, update_about
from about.models import LONGEST_ANSWER, Topic
from common.api.base import validated
from members.api.access import ApiRequest

LONGEST_LIST = 100


class SideTakenSerializer(serializers.Serializer):
    question = serializers.IntegerField()
    option = serializers.IntegerField(min_value=0, max_value=1, help_text="A place in its `options`.")


class OwnPromptSerializer(serializers.Serializer):
    prompt = serializers.IntegerField()
    text = serializers.CharField(allow_blank=True, help_text=f"At most {LONGEST_ANSWER} characters.")


def _list_of(child: serializers.Field, help_text: str) -> serializers.ListField:
    # Not required, and not `partial`, which would make the fields of each entry optional too.
    return serializers.ListField(child=child, max_length=LONGEST_LIST, required=False, help_text=help_text)


class AboutSerializer(serializers.Serializer):
    looking_for = _list_of(serializers.ChoiceField(LookingFor.choices), "`any` replaces the others.")
    languages = _list_of(serializers.ChoiceField(list(LANGUAGES)), f"At most {MOST_LANGUAGES}.")
    interests = _list_of(serializers.IntegerField(), f"At most {MOST_INTERESTS} ids.")
    questions = _list_of(SideTakenSerializer(), "Leave a question out to skip it.")
    prompts = _list_of(OwnPromptSerializer(), f"At most {MOST_PROMPTS}. Shown only after two yeses.")


class TopicSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField(source="__str__")


class QuestionSerializer(TopicSerializer):
    options = serializers.ListField(child=serializers.CharField())


class NamedSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()


class TopicsSerializer(serializers.Serializer):
    looking_for = NamedSerializer(many=True)
    languages = NamedSerializer(many=True)
    interests = TopicSerializer(many=True)
    questions = QuestionSerializer(many=True)
    prompts = TopicSerializer(many=True)


class PromptAnswerSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id", help_text="A message's `prompt`, to answer it.")
    prompt = serializers.CharField(source="topic")
    text = serializers.CharField()


class OpenerSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="A first message, or blank with a prompt.")
    prompt = PromptAnswerSerializer(allow_null=True)


class AboutThemSerializer(serializers.Serializer):
    """For a match's introduction."""

    looking_for = serializers.ListField(child=serializers.ChoiceField(LookingFor.choices))
    languages = serializers.ListField(child=serializers.CharField(), help_text="Those that you both speak.")
    interests = serializers.ListField(child=serializers.CharField(), help_text="Those that you share.")
    choices = serializers.ListField(child=serializers.CharField(), help_text="The sides that you both took.")
    prompts = PromptAnswerSerializer(many=True, help_text="Empty until two yeses.")
    openers = OpenerSerializer(many=True, help_text="Empty until two yeses.")


class TopicsView(APIView):
    @extend_schema(responses=TopicsSerializer)
    def get(self, request: ApiRequest) -> Response:
        """What you can choose from, with any retired topic that you have answered."""
        topics = topics_for(request.user)
        lists = {
            "looking_for": [{"id": value, "text": text} for value, text in LookingFor.choices],
            "languages": [{"id": code, "text": text} for code, text in LANGUAGES.items()],
            "interests": topics[Topic.Kind.INTEREST].values(),
            "questions": topics[Topic.Kind.QUESTION].values(),
            "prompts": topics[Topic.Kind.PROMPT].values(),
        }
        return Response(TopicsSerializer(lists).data)


class AboutView(APIView):
    serializer_class = AboutSerializer

    def get(self, request: ApiRequest) -> Response:
        """What you are looking for, your languages, interests and written prompts."""
        return Response(said_by(request.user))

    def patch(self, request: ApiRequest) -> Response:
        """Replace the lists that you send. An empty one takes back what you had said."""
        update_about(member=request.user, **validated(AboutSerializer, request.data))
        return self.get(request)


urlpatterns = [
    path("topics/", TopicsView.as_view(), name="topics"),
    path("me/about/", AboutView.as_view(), name="about"),
]
