// date-fns plans, formats and parses a schedule.
import * as dates from 'date-fns';

const random = workload.randomSource();
const start = new Date(2020, 0, 1, 9);
const pattern = "EEEE, do MMMM yyyy 'at' HH:mm";
for (let round = 0; round < 4; round++) {
  const lines = Array.from({ length: 3000 }, () => {
    const day = dates.addBusinessDays(dates.addMonths(start, random(60)), random(20));
    const text = dates.format(day, pattern);
    const end = dates.endOfQuarter(dates.parse(text, pattern, start));
    const iso = dates.parseISO(dates.formatISO(end));
    return [text, dates.getISOWeek(day), dates.differenceInCalendarDays(iso, day), dates.formatDistance(day, start)];
  });
  workload.report(`round ${round}`, lines.join('\n'));
}
