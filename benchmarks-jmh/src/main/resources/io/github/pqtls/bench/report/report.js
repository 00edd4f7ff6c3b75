// Draws each Plot. ECharts has no error bars, so it supplies the axes and the marks are drawn here.
const COLOURS = ['#e69f00', '#3d9bd5', '#009e73', '#cc79a7', '#7b68c8', '#d55e00', '#777777', '#b8a800'];
const INK = '#1c2330';
const BAR = 14;
const CAP = 3.5;
const colour = series => COLOURS[series % COLOURS.length];
const number = value => value.toLocaleString('en', value < 100 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0});
const horizontal = plot => plot.kind.endsWith('BARS');
const logarithmic = plot => plot.kind.startsWith('LOG');
const beside = (plot, point) => plot.points.filter(other => other.category === point.category);

function line([x1, y1], [x2, y2], style) {
  return {type: 'line', shape: {x1, y1, x2, y2}, style: {lineWidth: 1.3, ...style}};
}

// The pixel of a value in a point's own lane, so that the error bars of one category do not hide each other.
function locator(plot, point, {coordSys: area}, api) {
  const lanes = horizontal(plot) ? beside(plot, point).map(other => other.series).sort((a, b) => a - b) : [...plot.series.keys()];
  const step = horizontal(plot) ? BAR + 1 : Math.min(5, area.width / plot.categories.length / lanes.length / 1.5);
  const shift = (lanes.indexOf(point.series) - (lanes.length - 1) / 2) * step;
  return value => {
    // A wide interval can reach below zero, where no axis here goes.
    const shown = Math.min(Math.max(value, 1e-9), 1e18);
    const [x, y] = api.coord(horizontal(plot) ? [shown, point.category] : [point.category, shown]);
    return horizontal(plot)
      ? [Math.max(x, area.x), y + shift]
      : [x + shift, Math.min(Math.max(y, area.y), area.y + area.height)];
  };
}

function errorBar(plot, point, at) {
  if (point.low === undefined) {
    return [];
  }
  const stroke = horizontal(plot) ? INK : colour(point.series);
  const [dx, dy] = horizontal(plot) ? [0, CAP] : [CAP, 0];
  const cap = ([x, y]) => line([x - dx, y - dy], [x + dx, y + dy], {stroke});
  return point.high === undefined
    ? [line(at(point.low), at(Infinity), {stroke, lineDash: [3, 3]}), cap(at(point.low))]
    : [line(at(point.low), at(point.high), {stroke}), cap(at(point.low)), cap(at(point.high))];
}

function marks(plot, point, params, api) {
  const at = locator(plot, point, params, api);
  const [x, y] = at(point.value);
  const fill = colour(point.series);
  // A bar has no origin on a log scale, so those are dots.
  const children = [plot.kind === 'BARS'
    ? {type: 'rect', shape: {x: at(0)[0], y: y - BAR / 2, width: x - at(0)[0], height: BAR}, style: {fill}}
    : {type: 'circle', shape: {cx: x, cy: y, r: horizontal(plot) ? 5 : 3}, style: {fill}}];
  if (horizontal(plot)) {
    const end = at(Math.max(point.value, point.high ?? 0))[0];
    children.push({type: 'text', style: {text: number(point.value), x: end + 8, y, verticalAlign: 'middle', fill: INK, fontSize: 12}});
  } else {
    const previous = plot.points.find(other => other.series === point.series && other.category === point.category - 1);
    if (previous) {
      children.push(line(locator(plot, previous, params, api)(previous.value), [x, y], {stroke: fill, lineWidth: 2}));
    }
  }
  return {type: 'group', children: [...children, ...errorBar(plot, point, at)]};
}

function tooltip(plot, point) {
  const interval = point.low === undefined
    ? '' : ` (${number(point.low)} to ${point.high === undefined ? 'a timeout' : number(point.high)})`;
  return `${plot.series[point.series] || plot.categories[point.category]}\n${number(point.value)}${interval}`;
}

function options(plot, width) {
  const bars = horizontal(plot);
  const labels = Math.min(Math.round(width * 0.4), 12 + 7 * Math.max(...plot.categories.map(name => name.length)));
  const title = (name, nameGap) => ({name, nameLocation: 'middle', nameGap});
  const category = {type: 'category', data: plot.categories, axisTick: {show: !bars}};
  const value = {type: logarithmic(plot) ? 'log' : 'value', splitNumber: width < 450 ? 2 : 4, axisLabel: {hideOverlap: true}};
  return {
    animation: false,
    legend: {show: false},
    tooltip: {renderMode: 'richText', confine: true},
    grid: bars ? {top: 4, left: labels, right: 48, bottom: 42} : {top: 12, left: 64, right: 12, bottom: 44},
    xAxis: bars ? {...value, ...title(plot.valueAxis, 25)} : {...category, ...title(plot.categoryAxis, 26)},
    yAxis: bars
      ? {...category, inverse: true, axisLabel: {interval: 0, width: labels - 10, overflow: 'break', lineHeight: 13, color: INK}}
      : {...value, ...title(plot.valueAxis, 50)},
    series: plot.series.map((name, index) => {
      const points = plot.points.filter(point => point.series === index);
      return {
        name: String(index),
        type: 'custom',
        // The axis makes room for the intervals too.
        data: points.map(point => [point.category, point.value, point.low > 0 ? point.low : point.value, point.high ?? point.value]),
        encode: bars ? {y: 0, x: [1, 2, 3]} : {x: 0, y: [1, 2, 3]},
        renderItem: (params, api) => marks(plot, points[params.dataIndex], params, api),
        tooltip: {formatter: params => tooltip(plot, points[params.dataIndex])},
      };
    }),
  };
}

function height(plot, width) {
  if (!horizontal(plot)) {
    return 300;
  }
  const lanes = Math.max(...plot.points.map(point => beside(plot, point).length));
  const labelLines = Math.ceil(7 * Math.max(...plot.categories.map(name => name.length)) / (width * 0.4 - 10));
  return 46 + plot.categories.length * (8 + Math.max(lanes * (BAR + 1), labelLines * 13));
}

// In HTML, because ECharts's own legend covers the plot when it wraps.
function legend(plot, chart) {
  const holder = Object.assign(document.createElement('div'), {className: 'legend'});
  plot.series.forEach((name, index) => {
    const box = Object.assign(document.createElement('input'), {type: 'checkbox', checked: true});
    box.style.color = colour(index);
    box.onchange = () => chart.dispatchAction({type: 'legendToggleSelect', name: String(index)});
    holder.appendChild(document.createElement('label')).append(box, name);
  });
  return holder;
}

for (const element of document.querySelectorAll('[data-plot]')) {
  const plot = JSON.parse(element.dataset.plot);
  element.setAttribute('role', 'img');
  element.setAttribute('aria-label', plot.title);
  const chart = echarts.init(element, null, {renderer: 'svg', height: 1});
  if (plot.series.some(name => name)) {
    element.before(legend(plot, chart));
  }
  let drawnWidth;
  const draw = () => {
    const width = element.clientWidth;
    if (width !== drawnWidth) {
      drawnWidth = width;
      chart.resize({width, height: height(plot, width)});
      chart.setOption(options(plot, width));
    }
  };
  draw();
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(element);
}
