; SPDX-License-Identifier: MIT
; Programs for the tests and the benchmark. Each takes a size, and returns a summary of its result.

(define seed 1)
(define (next-random limit)
  (set! seed (modulo (+ (* seed 1103) 12345) 1000003))
  (modulo seed limit))

(define (fold-range count function result)
  (let loop ((i 0) (result result))
    (if (= i count) result (loop (+ i 1) (function i result)))))

(define (mix number sum) (modulo (+ (* sum 31) number) 1000003))

; Calls, and nothing that lives long.
(define (calls n) (if (< n 2) n (+ (calls (- n 1)) (calls (- n 2)))))

; Short-lived trees beside one that lives long.
(define (tree depth) (if (= depth 0) '() (cons (tree (- depth 1)) (tree (- depth 1)))))
(define (leaves tree) (if (pair? tree) (+ (leaves (car tree)) (leaves (cdr tree))) 1))
(define (trees depth)
  (let ((kept (tree depth)))
    (+ (fold-range 16 (lambda (i sum) (+ sum (leaves (tree (- depth 4))))) 0) (leaves kept))))

; A hash table in a vector, whose old entries get young values.
(define (table size)
  (let ((buckets (make-vector size '())))
    (fold-range (* 4 size)
      (lambda (i unused)
        (let* ((key (next-random (* 2 size)))
               (bucket (vector-ref buckets (modulo key size)))
               (entry (assv key bucket)))
          (if entry
              (set-cdr! entry (number->string i))
              (vector-set! buckets (modulo key size) (cons (cons key "0") bucket)))))
      #f)
    (fold-range size
      (lambda (i sum)
        (let ((bucket (vector-ref buckets i)))
          (if (null? bucket) sum (mix (string->number (cdar bucket)) sum))))
      0)))

; A merge sort that relinks its list in place.
(define (merge! left right)
  (let ((head (list #f)))
    (let loop ((last head) (left left) (right right))
      (cond ((null? left) (set-cdr! last right))
            ((null? right) (set-cdr! last left))
            ((< (car right) (car left)) (set-cdr! last right) (loop right left (cdr right)))
            (else (set-cdr! last left) (loop left (cdr left) right))))
    (cdr head)))
(define (sort! items count)
  (if (= count 1)
      (begin (set-cdr! items '()) items)
      (let* ((half (quotient count 2)) (rest (list-tail items half)))
        (merge! (sort! items half) (sort! rest (- count half))))))
(define (sorting count)
  (let loop ((items (sort! (fold-range count (lambda (i items) (cons (next-random 100000) items)) '())
                           count))
             (sum 0))
    (if (null? items) sum (loop (cdr items) (mix (car items) sum)))))

; Cells that change their kind in place, continuations, and ports on strings.
(define (oddments count)
  (let* ((text (string-append "(a " "\"b\" 1.5) #(2 3)"))
         (port (open-input-string text))
         (promises (fold-range count (lambda (i rest) (cons (delay (list i "x")) rest)) '())))
    (list (apply + (map (lambda (promise) (car (force promise))) promises))
          (call/cc (lambda (leave) (for-each (lambda (p) (leave (force p))) promises)))
          (begin (gc) (read port))
          (read port))))

; C calls Scheme, which calls C again.
(define (callbacks count)
  (c-map (lambda (n) (apply + (c-map (lambda (k) (leaves (tree k))) (list 1 2 (modulo n 7)))))
         (fold-range count cons '())))
