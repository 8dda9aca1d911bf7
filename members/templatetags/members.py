from django import template

from members.heights import format_height

register = template.Library()
register.filter("height", format_height)
