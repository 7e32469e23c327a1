### formats
d() { date -d '2024-03-03 04:05:06.078' "$@"; }
d; d -R; d -I; d -Ins; d --rfc-3339=seconds
d '+%a %A %b %B %c %C %d %D %e %F %g %G %h %H %I %j %k %l %m %M %N %p %P %q %r %R %s %S %T %u %U %V %w %W %x %X %y %Y %z %:z %::z %:::z %Z %%'
d '+%-d %_m %010Y %^a %#Z %10A %3N %-H %_5j %+6Y %12F %Ey %Od %f %-z %_z %'
### zones
for TZ in America/New_York Asia/Kolkata Australia/Lord_Howe EST5EDT UTC+3 '<+0330>-3:30' 'CET-1CEST,M3.5.0,M10.5.0/3' Nowhere; do
  export TZ; date -d @1720000000 '+%F %T %Z %z'; date -d '2024-01-15 12:00' +%s
done
TZ=America/New_York date -d '2024-03-10 02:30' 2>&1
### phrases
while read -r p; do date -d "$p" '+%F %T.%N' 2>&1; done <<'END'
2024-01-31 +1 month
2024-03-01 -1 day
2024-03-01 12:00 +1 day
2024-03-01 12:00:00 UTC + 2 hours
2024-02-30
March 5, 2021 5pm
5 mar 2021 12:30am
05-Mar-2021
Tue, 15 Nov 1994 08:12:31 -0500
Tue Nov 15 08:12:31 PST 1994
3/4/21
2021/03/04
20210304 0506
20210304T050607
2021-03-04T05:06:07.5+05:30
2021-03-04 2 weeks ago
2021-03-04 next year last month tomorrow
2021-03-04 1 day 3 hours ago (comment)
2021-03-04 24:00
@-1.5
@99999999999999
0001-01-01
TZ="Asia/Tokyo" 2021-03-04
nonsense
END
### days of the week
date -d 'next friday' '+%a %T'; date -d 'last mon 5pm' '+%a %T'; echo $(( ($(date -d 'next week' +%s) - $(date +%s) + 5) / 86400 ))
### a time that comes twice
TZ=Europe/Berlin date -d '2020-10-25 02:30' +%Z; TZ=America/New_York date -d '2020-11-01 01:30' +%Z
