from django import template

from notifications.pace import describe_mailing

register = template.Library()
register.simple_tag(describe_mailing)
