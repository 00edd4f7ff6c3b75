// Draws each table's charts. Table.Chart describes them.
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#555555', '#b8a800'];
const label = (row, columns) => columns.map(column => row[column]).join(', ');
const distinct = values => [...new Set(values)];

function options(chart, rows) {
  const bars = chart.kind.endsWith('BARS');
  const log = chart.kind.startsWith('LOG');
  const categories = distinct(rows.map(row => label(row, chart.x)));
  const names = distinct(rows.map(row => label(row, chart.series)));
  const series = names.map(name => ({
    name: name || chart.y,
    // A bar has no origin on a log scale, so those are dots.
    type: bars ? (log ? 'scatter' : 'bar') : 'line',
    barMaxWidth: 18,
    data: categories.map(category => {
      const row = rows.find(row => label(row, chart.series) === name && label(row, chart.x) === category);
      return row ? Number(row[chart.y].toPrecision(4)) : null;
    }),
  }));
  const title = (name, nameGap) => ({name, nameLocation: 'middle', nameGap});
  const category = {type: 'category', data: categories, axisLabel: {interval: 0}};
  const value = {type: log ? 'log' : 'value', splitNumber: 4};
  const top = names.length > 3 ? 80 : 56;
  return {
    height: bars ? top + 50 + categories.length * Math.max(24, log ? 0 : 8 + 9 * names.length) : 340,
    option: {
      animation: false,
      color: COLOURS,
      aria: {enabled: true},
      title: {text: chart.title, textStyle: {fontSize: 14}},
      legend: {show: names.length > 1, top: 24, left: 0},
      tooltip: {trigger: 'axis', renderMode: 'richText', confine: true},
      grid: {top, left: bars ? 24 : 36, right: 30, bottom: 28, containLabel: true},
      xAxis: bars ? {...value, ...title(chart.y, 26)} : {...category, ...title(chart.x.join(', '), 26)},
      yAxis: bars ? {...category, inverse: true} : {...value, ...title(chart.y, 48)},
      series,
    },
  };
}

const pending = [];
for (const holder of document.querySelectorAll('.charts')) {
  const table = JSON.parse(holder.dataset.table);
  for (const chart of table.charts) {
    const rows = table.rows.filter(row => chart.y in row
        && Object.entries(chart.where).every(([column, wanted]) => [wanted].flat().includes(row[column])));
    if (rows.length) {
      const {height, option} = options(chart, rows);
      const element = holder.appendChild(document.createElement('div'));
      element.style.height = `${height}px`;
      pending.push([element, option]);
    }
  }
}
// Only now are the widths final.
for (const [element, option] of pending) {
  const chart = echarts.init(element, null, {renderer: 'svg'});
  chart.setOption(option);
  addEventListener('resize', () => chart.resize());
}
