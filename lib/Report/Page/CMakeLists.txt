berth_layer(USES Solver Support)

berth_embed(BerthPage pageHtml web/page.html)
berth_embed(BerthPage pageStyle web/page.css)
# The scripts share one scope, in this order.
set(scripts text.js model.js view.js axes.js map.js load.js tip.js chart.js panels.js
  table.js main.js)
list(TRANSFORM scripts PREPEND web/)
berth_embed(BerthPage pageScript ${scripts})
