% Repeats the run's final evaluation: k nearest neighbours on the selected, scaled features.
% It needs no toolbox, and GNU Octave runs it too.
%
% As in fitcknn, exactly k rows vote and the values are used as they are. Weka's IBk lets every row
% that ties with the k-th vote, and rescales by the ranges it has seen, so a few rows can differ.
k = 3;
here = fileparts(mfilename('fullpath'));
train = load(fullfile(here, 'train.mat'));
test = load(fullfile(here, 'test.mat'));

predicted = zeros(size(test.y));
for row = 1:size(test.X, 1)
    squares = (train.X - test.X(row, :)) .^ 2;
    squares(isnan(squares)) = 1;  % A missing value is as far away as the scale allows.
    [~, nearest] = sort(sum(squares, 2));
    predicted(row) = mode(train.y(nearest(1:min(k, end))));
end

classes = numel(train.labels{end});
confusion = accumarray([test.y, predicted], 1, [classes, classes])
fprintf('Accuracy: %.6f\n', mean(predicted == test.y));
