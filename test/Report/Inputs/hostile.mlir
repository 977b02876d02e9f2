!m = memref<4xi8>
!odd = memref<4xi8, "</script><i>">
func.func private @use(!m, !m, !m, !m, !odd)
func.func @"a\22b*/</title></script><b>"() {
  %a = memref.alloc() : !m loc("</script><b>"("<img src=x>.py":1:2))
  %b = memref.alloc() : !m loc("a\22b*/")
  %c = memref.alloc() : !m loc("<!--<script>")
  %d = memref.alloc() : !m loc("\FF\C3\A9\E2\80\AE&lt;")
  %e = memref.alloc() : !odd loc("=1,\0A2")
  call @use(%a, %b, %c, %d, %e) : (!m, !m, !m, !m, !odd) -> ()
  return
}
