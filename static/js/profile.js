const zone = document.querySelector("#id_time_zone");
zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
document.querySelector("#time-zones").append(...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));
